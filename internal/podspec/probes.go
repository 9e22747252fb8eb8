package podspec

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// ValidateLivenessProbe checks a liveness probe, which may be nil. It accepts a probe that has no handler, so the
// caller must add one before the probe goes into a pod.
func ValidateLivenessProbe(probe *corev1.Probe, path *field.Path) field.ErrorList {
	if probe == nil {
		return nil
	}
	errs := slices.Concat(validateActions(probe.Exec, probe.HTTPGet, probe.TCPSocket, path), checkLivenessProbe(probe, path))
	if probe.GRPC != nil {
		errs = append(errs, validatePort(intstr.FromInt32(probe.GRPC.Port), path.Child("grpc", "port"))...)
	}
	if setFields(probe.ProbeHandler) > 1 {
		errs = append(errs, field.Forbidden(path, "give only one of exec, httpGet, tcpSocket and grpc"))
	}
	return errs
}

// ValidateLifecycle checks a container's hooks, which may be nil, against its pod's grace period.
func ValidateLifecycle(lifecycle *corev1.Lifecycle, graceSeconds int64, path *field.Path) field.ErrorList {
	if lifecycle == nil {
		return nil
	}
	return slices.Concat(validateHook(lifecycle.PostStart, graceSeconds, path.Child("postStart")), validateHook(lifecycle.PreStop, graceSeconds, path.Child("preStop")))
}

func validateHook(hook *corev1.LifecycleHandler, graceSeconds int64, path *field.Path) field.ErrorList {
	if hook == nil {
		return nil
	}
	errs := validateActions(hook.Exec, hook.HTTPGet, hook.TCPSocket, path)
	if setFields(*hook) != 1 {
		errs = append(errs, field.Required(path, "give one of exec, httpGet and sleep"))
	}
	if hook.Sleep != nil && (hook.Sleep.Seconds < 0 || hook.Sleep.Seconds > graceSeconds) {
		errs = append(errs, field.Invalid(path.Child("sleep", "seconds"), hook.Sleep.Seconds, "must be between 0 and terminationGracePeriodSeconds"))
	}
	return errs
}

func validateActions(exec *corev1.ExecAction, get *corev1.HTTPGetAction, socket *corev1.TCPSocketAction, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	if exec != nil && len(exec.Command) == 0 {
		errs = append(errs, field.Required(path.Child("exec", "command"), "give the command to run"))
	}
	if get != nil {
		at := path.Child("httpGet")
		errs = append(errs, slices.Concat(validatePort(get.Port, at.Child("port")), checkHTTPGet(get, at))...)
		for i, header := range get.HTTPHeaders {
			errs = append(errs, invalid(at.Child("httpHeaders").Index(i).Child("name"), header.Name, validation.IsHTTPHeaderName(header.Name))...)
		}
	}
	if socket != nil {
		errs = append(errs, validatePort(socket.Port, path.Child("tcpSocket", "port"))...)
	}
	return errs
}

func validatePort(port intstr.IntOrString, path *field.Path) field.ErrorList {
	if port.Type == intstr.String {
		return invalid(path, port.StrVal, validation.IsValidPortName(port.StrVal))
	}
	return invalid(path, int64(port.IntVal), validation.IsValidPortNum(int(port.IntVal)))
}
