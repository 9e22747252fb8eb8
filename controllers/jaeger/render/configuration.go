package render

import (
	"encoding/json"
	"path"

	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/jaeger/config"
	"github.com/usher-operator/usher/internal/jaeger/settings"
)

// These are the name suffixes of the ConfigMaps and Secrets that hold files. Each is also the object's component label.
const (
	v2Configuration       = "v2-configuration"
	samplingConfiguration = "sampling-configuration"
	uiConfiguration       = "ui-configuration"
)

func (r *renderer) fileHolder(component string) string {
	return r.Names.Plain("-" + component)
}

func (r *renderer) readsSampling(process *settings.Process) bool {
	return process.ServesSampling() && !process.Adaptive && !process.Options.Has("sampling.strategies-file")
}

func (r *renderer) readsUI(process *settings.Process) bool {
	return process.Queries() && len(r.CompleteUI) > 0 && !process.Options.Has("query.ui-config")
}

// mountFiles gives a pod the files that its process reads, and returns their content.
func (r *renderer) mountFiles(pod *pod, process *settings.Process) ([]any, error) {
	file, err := config.Write(r.Settings, process)
	if err != nil {
		return nil, err
	}
	key := identify(r.Names, process.Place).component + ".yaml"
	if file.Sensitive {
		r.hidden[key] = file.Text
		items := []corev1.KeyToPath{{Key: key, Path: path.Base(settings.ConfigFile)}}
		pod.mount("config", path.Dir(settings.ConfigFile), corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: r.fileHolder(v2Configuration), Items: items}})
	} else {
		r.open[key] = file.Text
		pod.mountKey("config", settings.ConfigFile, r.fileHolder(v2Configuration), key)
	}
	content := []any{file.Text}
	if r.readsSampling(process) {
		pod.mountKey("sampling", settings.SamplingFile, r.fileHolder(samplingConfiguration), "sampling")
		content = append(content, r.Sampling)
	}
	if r.readsUI(process) {
		pod.mountKey("ui", settings.UIFile, r.fileHolder(uiConfiguration), "ui")
		content = append(content, r.CompleteUI)
	}
	return content, nil
}

// configuration returns the ConfigMaps and the Secret that hold the pods' files. It must be called after the workloads
// and jobs are rendered, because rendering them fills r.open and r.hidden.
func (r *renderer) configuration() []plan.Object {
	var objects []plan.Object
	addConfigMap := func(component string, data map[string]string) {
		name := r.fileHolder(component)
		objects = append(objects, plan.Object{Manifest: corev1ac.ConfigMap(name, r.Names.Namespace).WithLabels(r.labels(name, component)).WithData(data)})
	}
	if len(r.open) > 0 {
		addConfigMap(v2Configuration, r.open)
	}
	if name := r.fileHolder(v2Configuration); len(r.hidden) > 0 {
		objects = append(objects, plan.Object{Manifest: corev1ac.Secret(name, r.Names.Namespace).WithLabels(r.labels(name, v2Configuration)).WithStringData(r.hidden)})
	}
	if r.readsSampling(r.Receiver()) || r.DaemonSet {
		addConfigMap(samplingConfiguration, map[string]string{"sampling": jsonText(r.Sampling)})
	}
	if r.readsUI(r.Querier()) {
		addConfigMap(uiConfiguration, map[string]string{"ui": jsonText(r.CompleteUI)})
	}
	return objects
}

func jsonText(decoded any) string {
	text, _ := json.Marshal(decoded) // decoded JSON always encodes
	return string(text)
}
