package legacy

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/go-logr/logr"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	admissionclient "k8s.io/client-go/kubernetes/typed/admissionregistration/v1"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/usher-operator/usher/webhooks"
)

const fix = "run `usher migrate --old-webhooks fence`, or `remove` once that operator is gone"

// Advice watches the cluster's webhook configurations, on every replica. While one of jaeger-operator's webhooks would
// be called for Usher's Jaegers, it reports that in the log and in a warning on each write.
func Advice(mgr manager.Manager) (webhooks.Advice, error) {
	client, err := admissionclient.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	w := &watcher{log: mgr.GetLogger().WithName("jaeger-operator"), found: map[string][]Webhook{}}
	w.follow(client.RESTClient(), "mutatingwebhookconfigurations", &admissionv1.MutatingWebhookConfiguration{})
	w.follow(client.RESTClient(), "validatingwebhookconfigurations", &admissionv1.ValidatingWebhookConfiguration{})
	return w.advise, mgr.Add(w)
}

type watcher struct {
	log       logr.Logger
	informers []cache.Controller

	mu sync.RWMutex
	// found holds jaeger-operator's webhooks. The key is the resource and the name of their configuration.
	found map[string][]Webhook
}

// trimmed is the part of a webhook configuration that is cached. The rest is dropped, because its CA certificates can
// be large.
type trimmed struct {
	metav1.PartialObjectMetadata
	webhooks []Webhook
}

func trim(configuration any) (any, error) {
	meta, ok := configuration.(metav1.Object)
	if _, again := configuration.(*trimmed); again || !ok {
		return configuration, nil
	}
	kept := &trimmed{webhooks: Webhooks(configuration)}
	kept.Name, kept.ResourceVersion = meta.GetName(), meta.GetResourceVersion()
	return kept, nil
}

func (w *watcher) follow(client cache.Getter, resource string, example runtime.Object) {
	changed := func(obj any) {
		if kept, ok := obj.(*trimmed); ok {
			w.set(resource+"/"+kept.Name, kept.webhooks)
		}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(client, resource, metav1.NamespaceNone, fields.Everything()),
		ObjectType:    example,
		Transform:     trim,
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    changed,
			UpdateFunc: func(_, obj any) { changed(obj) },
			DeleteFunc: func(obj any) {
				if name, err := cache.DeletionHandlingMetaNamespaceKeyFunc(obj); err == nil {
					w.set(resource+"/"+name, nil)
				}
			},
		},
	})
	w.informers = append(w.informers, informer)
}

func (w *watcher) set(key string, found []Webhook) {
	w.mu.Lock()
	defer w.mu.Unlock()
	unfenced := func(webhook Webhook) bool { return webhook.Sees(&metav1.ObjectMeta{}) }
	switch was, is := slices.ContainsFunc(w.found[key], unfenced), slices.ContainsFunc(found, unfenced); {
	case is && !was:
		w.log.Info("An old webhook can rewrite or block Usher's Jaegers: "+fix, "webhook", found[0].Name, "configuration", key)
	case was && !is:
		w.log.Info("An old webhook no longer sees Usher's Jaegers", "configuration", key)
	}
	if w.found[key] = found; len(found) == 0 {
		delete(w.found, key)
	}
}

func (w *watcher) advise(jaeger metav1.Object) []string {
	w.mu.RLock()
	defer w.mu.RUnlock()
	var warnings []string
	for _, found := range w.found {
		for _, webhook := range found {
			if webhook.Sees(jaeger) {
				warnings = append(warnings, fmt.Sprintf("jaeger-operator's webhook %s also sees this Jaeger, and %s: %s", webhook.Name, webhook.Harm(), fix))
			}
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

// Start implements manager.Runnable.
func (w *watcher) Start(ctx context.Context) error {
	var running sync.WaitGroup
	for _, informer := range w.informers {
		running.Go(func() { informer.RunWithContext(ctx) })
	}
	running.Wait()
	return nil
}

// NeedLeaderElection is false because every replica answers admission requests.
func (*watcher) NeedLeaderElection() bool {
	return false
}
