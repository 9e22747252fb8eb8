package jaeger

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/jaeger/settings"
	"github.com/usher-operator/usher/webhooks"
)

// maxEnvironment is Linux's usual limit on the variables of a process.
const maxEnvironment = 2 << 20

// environment works out a container's variables in the kubelet's order: first envFrom, and then env.
func (r *resolver) environment(sources settings.Sources) options.Environment {
	env := options.Environment{Variables: map[string]options.Variable{}}
	for _, from := range r.process.Pod.EnvFrom {
		source, _ := settings.SourceOf(from)
		data, known := sources[source]
		env.Open = env.Open || !known
		path := r.sourcePath(source)
		for key, value := range data {
			env.Variables[from.Prefix+key] = options.Variable{Value: value, Sensitive: source.Secret, Path: path}
		}
	}
	own := r.process.Place.Component(r.spec).Env
	firstOwn, size := len(r.process.Pod.Env)-len(own), 0
	for i, given := range r.process.Pod.Env {
		source, key, _ := settings.KeyOf(given)
		data, known := sources[source]
		value, present := data[key]
		variable := options.Variable{Value: value, Sensitive: source.Secret, Unknown: !known}
		if given.ValueFrom == nil {
			variable = env.Expand(given.Value)
		} else if known && !present {
			continue // The source lacks this optional key, so the variable is not set.
		}
		if variable.Path = specPath.Child("env").Key(given.Name); i >= firstOwn {
			variable.Path = r.process.Place.Path().Child("env").Key(given.Name)
		}
		if size += len(variable.Value); len(variable.Value) > options.MaxVariable || size > maxEnvironment {
			r.Invalid(variable.Path, webhooks.Hidden, "no process starts with a variable above 128 KiB, or with 2 MiB of them: make it shorter")
			break
		}
		env.Variables[given.Name] = variable
	}
	return env
}

func (r *resolver) sourcePath(source settings.Source) *field.Path {
	switch {
	case source.Secret && source.Name == r.spec.Storage.SecretName:
		return storagePath.Child("secretName")
	case source.Secret && (source.Name == r.spec.Collector.KafkaSecretName || source.Name == r.spec.Ingester.KafkaSecretName):
		return r.process.Place.Path().Child("kafkaSecretName")
	}
	return r.process.Place.Path().Child("envFrom")
}
