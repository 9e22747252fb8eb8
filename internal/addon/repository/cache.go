package repository

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	maxCacheBytes = 64 << 20
	// entryOverhead is counted for every entry, so that entries that hold only an error cannot pile up without limit.
	entryOverhead = 4 << 10
	// failureLifetime is how long a failure is remembered. It keeps the quick retries of many
	// Addons away from a server in trouble.
	failureLifetime = 5 * time.Second
)

// cache shares fetches among Addons, and remembers failures too.
type cache[V interface{ size() int }] struct {
	options Options
	flights singleflight.Group

	mutex   sync.Mutex
	entries map[string]cacheEntry[V]
}

type cacheEntry[V any] struct {
	// value is the result of the last fetch that succeeded, even if a later one has set err.
	value   V
	err     error
	expires time.Time
}

func newCache[V interface{ size() int }](options Options) *cache[V] {
	return &cache[V]{options: options, entries: map[string]cacheEntry[V]{}}
}

// get returns the entry for key, and calls fetch if it is missing or has expired. fetch is given the last good value,
// so that it can ask the server whether anything has changed.
func (c *cache[V]) get(ctx context.Context, key string, fetch func(ctx context.Context, known V) (V, error)) (V, error) {
	result, err, _ := c.flights.Do(key, func() (any, error) {
		c.mutex.Lock()
		entry := c.entries[key]
		c.mutex.Unlock()
		if time.Now().After(entry.expires) {
			entry = c.refresh(ctx, entry.value, fetch)
			c.put(key, entry)
		}
		return entry.value, entry.err
	})
	value, _ := result.(V)
	return value, err
}

func (c *cache[V]) refresh(ctx context.Context, known V, fetch func(context.Context, V) (V, error)) cacheEntry[V] {
	limited, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	value, err := fetch(limited, known)
	// A fetch that ran out of time fails even without an error. A server may end its answer early, and cleanly, when it
	// sees that the request was cancelled.
	if err = cmp.Or(err, limited.Err()); err == nil {
		return cacheEntry[V]{value: value, expires: time.Now().Add(c.options.Refresh)}
	}
	if limited.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("no complete answer within %s: %w", c.options.Timeout, err)
	}
	return cacheEntry[V]{value: known, err: err, expires: time.Now().Add(min(c.options.Refresh, failureLifetime))}
}

// put stores an entry. If the cache is then too large, it drops the entries that expire first.
func (c *cache[V]) put(key string, entry cacheEntry[V]) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.entries[key] = entry
	for {
		total, oldest := 0, ""
		for name, other := range c.entries {
			total += other.value.size() + entryOverhead
			if name != key && (oldest == "" || other.expires.Before(c.entries[oldest].expires)) {
				oldest = name
			}
		}
		if total <= maxCacheBytes || oldest == "" {
			return
		}
		delete(c.entries, oldest)
	}
}
