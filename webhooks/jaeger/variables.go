package jaeger

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/podspec"
)

// leastGoMemory is less than an idle Jaeger holds. Under a lower GOMEMLIMIT, Go collects garbage without pause.
const leastGoMemory = 8 << 20

// startupVariables are those that can keep a program from starting.
var startupVariables = []string{"GOMEMLIMIT", "GOMAXPROCS", "GODEBUG", "OTEL_RESOURCE_ATTRIBUTES"}

// checkVariables refuses the variables with which a container cannot start. Values in Secrets and ConfigMaps are not seen.
func (c childChecker) checkVariables(container plannedContainer, pod *corev1.PodSpec) {
	variables := container.merged.Env
	if len(variables) == 0 {
		return
	}
	paths := make(map[string]*field.Path, len(variables))
	for i, variable := range c.spec.Env {
		paths[variable.Name] = specPath.Child("env").Index(i)
	}
	for i, variable := range container.own.Env {
		paths[variable.Name] = container.path.Child("env").Index(i)
	}
	env := options.Environment{Variables: map[string]options.Variable{}, Open: len(container.merged.EnvFrom) > 0}
	size := 0
	for _, variable := range variables {
		c.Add(podspec.ValidateVariable(variable, pod, paths[variable.Name])...)
		value := likelyValue(variable, env)
		if size += len(value.Value); size > maxEnvironment {
			return // Variables that refer to each other could otherwise fill the operator's memory.
		}
		switch {
		case container.java || !slices.Contains(startupVariables, variable.Name):
		case !value.Unknown:
			c.checkStartupVariable(container, variable, value.Value, paths[variable.Name])
		case variable.Name == "GOMEMLIMIT":
			c.checkUnknownLimit(variable, env, paths[variable.Name])
		}
		env.Variables[variable.Name] = value
	}
}

// checkUnknownLimit checks a GOMEMLIMIT whose value only the running pod knows.
func (c childChecker) checkUnknownLimit(variable corev1.EnvVar, env options.Environment, at *field.Path) {
	if from := variable.ValueFrom; from != nil && from.FieldRef != nil && !strings.HasSuffix(from.FieldRef.FieldPath, "']") {
		c.Invalid(at.Child("valueFrom", "fieldRef", "fieldPath"), from.FieldRef.FieldPath, "is not a size, so Go would not start: use resourceFieldRef with the resource limits.memory")
	}
	env.Open = false
	if variable.ValueFrom == nil && !env.Expand(variable.Value).Unknown {
		c.Warn(at.Child("value"), "refers to a variable that no earlier entry of env defines, so Go does not start unless a Secret or ConfigMap of the pod has that key")
	}
}

// likelyValue works out a variable as far as the manifest tells. A container's resource is always a whole number,
// so any number shows whether text such as $(LIMIT)Mi has the right form.
func likelyValue(variable corev1.EnvVar, env options.Environment) options.Variable {
	switch from := variable.ValueFrom; {
	case from == nil:
		return env.Expand(variable.Value)
	case from.ResourceFieldRef != nil:
		return options.Variable{Value: "1"}
	}
	return options.Variable{Unknown: true}
}

// checkStartupVariable shows the text as it was written, because the expanded value may hold another variable's credential.
func (c childChecker) checkStartupVariable(container plannedContainer, variable corev1.EnvVar, value string, at *field.Path) {
	at = at.Child("value")
	if problem := podspec.GoRuntimeProblem(variable.Name, value); problem != "" {
		c.Invalid(at, variable.Value, "%s: %s", variable.Name, problem)
		return
	}
	switch variable.Name {
	case "GOMEMLIMIT":
		if limit, _ := podspec.GoMemoryLimit(value); value == variable.Value && limit < leastGoMemory {
			c.Warn(at, "a GOMEMLIMIT of %d bytes keeps Go collecting garbage all the time: write a size such as 512MiB", limit)
		}
	case "OTEL_RESOURCE_ATTRIBUTES":
		lacksValue := func(pair string) bool { return !strings.Contains(pair, "=") }
		if container.tracesItself && strings.TrimSpace(value) != "" && slices.ContainsFunc(strings.Split(value, ","), lacksValue) {
			c.Invalid(at, variable.Value, "%s: a Jaeger that traces itself does not start with this: write key=value pairs with commas between them", variable.Name)
		}
	}
}
