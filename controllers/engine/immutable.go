package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// immutablePhrases are how the API server's validators say that a field cannot change.
var immutablePhrases = []string{"immutable", "may not change once set", "cannot change roleRef", "updates to statefulset spec for fields other than"}

// changesImmutableFields reports whether err refuses an update for immutable fields and for nothing else.
func changesImmutableFields(err error) bool {
	causes := causesOf(err)
	return len(causes) > 0 && !slices.ContainsFunc(causes, func(cause metav1.StatusCause) bool {
		// A quoted value is the user's text, and may say anything.
		detail := withoutValue(cause)
		if _, value, ok := strings.Cut(detail, "value: "); ok {
			quoted, _ := strconv.QuotedPrefix(value)
			detail = strings.Replace(detail, quoted, "", 1)
		}
		return !slices.ContainsFunc(immutablePhrases, func(phrase string) bool { return strings.Contains(detail, phrase) })
	})
}

func causesOf(err error) []metav1.StatusCause {
	if refusal, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsInvalid(err) && refusal.ErrStatus.Details != nil {
		return refusal.ErrStatus.Details.Causes
	}
	return nil
}

// resolveImmutable recreates the child if that is allowed, and otherwise returns the refusal.
func (p *pass) resolveImmutable(ctx context.Context, child *desired, refusal error) error {
	kind := child.ref.kind
	// A binding holds no state, and its role can be changed in no other way.
	allowed := child.Recreate || kind == roleBindingKind || kind == clusterRoleBindingKind
	holdsData := child.live.protected || kind == crdKind || kind == namespaceKind
	switch {
	case allowed && !holdsData:
		return p.replace(ctx, child)
	case kind == statefulSetKind:
		if err := p.applyMutableFields(ctx, child); err != nil {
			return err
		}
	}
	return refusal
}

// replace deletes the child and makes it again, but only if the server would accept the new one.
func (p *pass) replace(ctx context.Context, child *desired) error {
	child.content.SetUID("")
	// The name is checked last, so AlreadyExists means that validation and admission passed.
	err := p.client.Create(ctx, child.content, client.DryRunAll, asUsher)
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	if err := p.delete(ctx, child.live); err != nil {
		return fmt.Errorf("deleting it in order to recreate it: %w", err)
	}
	if err := p.create(ctx, child); !apierrors.IsConflict(err) {
		return err
	}
	// A finalizer still holds the old one.
	p.unready = append(p.unready, unreadyChild{id: child.ref.objectID})
	return nil
}

// applyMutableFields updates a StatefulSet as far as it can be, keeping the live values of its fixed fields.
func (p *pass) applyMutableFields(ctx context.Context, child *desired) error {
	live, err := p.fetchWhole(ctx, child.ref)
	if err != nil {
		return err
	}
	partial := &desired{content: child.content.DeepCopy()}
	for _, name := range []string{"volumeClaimTemplates", "selector", "serviceName", "podManagementPolicy"} {
		unstructured.RemoveNestedField(partial.content.Object, "spec", name)
		if value, found, _ := unstructured.NestedFieldNoCopy(live.Object, "spec", name); found {
			if err := unstructured.SetNestedField(partial.content.Object, value, "spec", name); err != nil {
				return err
			}
		}
	}
	// Its hash differs from the rendered one, so the gap is reported again on every pass.
	if err := partial.seal(); err != nil {
		return err
	}
	applied, err := p.send(ctx, child.ref, partial.content, asUsher, client.ForceOwnership)
	if err != nil {
		return err
	}
	p.inventory.set(child.ref, commonv1.InventoryEntry{UID: applied.UID, Fields: applied.fields})
	return nil
}
