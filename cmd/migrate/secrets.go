package migrate

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/jaeger/options"
)

var secretKind = corev1.SchemeGroupVersion.WithKind("Secret")

// secretNames lists the Secrets whose keys Jaeger v1 read as options.
func secretNames(spec *jaegerv1.JaegerSpec) []string {
	names := []string{spec.Storage.SecretName}
	if options.ShapeOf(spec).Strategy == jaegerv1.StrategyStreaming {
		names = append(names, spec.Collector.KafkaSecretName, spec.Ingester.KafkaSecretName)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

func (s *assessor) checkSecrets(ctx context.Context, jaeger *jaegerv1.Jaeger, a *Assessment) {
	for _, name := range secretNames(&jaeger.Spec) {
		var secret corev1.Secret
		if err := s.world.Get(ctx, secretKind, types.NamespacedName{Namespace: jaeger.Namespace, Name: name}, &secret); err != nil && !apierrors.IsNotFound(err) {
			a.block(note("Secret "+name, "%v", err))
		}
		for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
			if name == jaeger.Spec.Storage.SecretName && widensCleaner(&jaeger.Spec, key) {
				a.Warnings = append(a.Warnings, note("Secret "+name, "the index cleaner deletes the old indices that %s names, where jaeger-operator "+
					"looked only at spec.storage.options: set spec.storage.esIndexCleaner.enabled to false to keep them", key))
			}
			if options.KnownSecretKey(key) {
				continue
			}
			detail := "stands for no Jaeger option, so it has an effect only where a $(...) or a job reads it"
			if option, known := options.ForVariable(key); known {
				detail = fmt.Sprintf("stands for the option %s, which is %s: %s", option.Name, option.Fate, option.Note)
			}
			a.UnknownSecretKeys = append(a.UnknownSecretKeys, Note{name + "/" + key, detail})
		}
	}
}

// widensCleaner reports whether a key of the storage Secret points the index cleaner at indices that jaeger-operator's
// cleaner never found. Admission cannot warn about this, because it reads no Secret.
func widensCleaner(spec *jaegerv1.JaegerSpec, key string) bool {
	shape := options.ShapeOf(spec)
	option, known := options.ForVariable(key)
	return known && slices.Contains(options.IndexSelectors, option.Name) &&
		shape.Backend() == options.Elasticsearch && ptr.Deref(spec.Storage.EsIndexCleaner.Enabled, true) &&
		!shape.Read(options.InStorage, options.InStorage.Block(spec).Raw).Set.Has(option.Name)
}
