// Package apicurito plugs the Apicurito kind into the engine. It is the smallest
// kind, and the one to copy: this file wires, gather.go reads, render/ decides and status.go reports.
package apicurito

import (
	"github.com/spf13/pflag"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/usher-operator/usher/api/apicurito/v1alpha1"
	"github.com/usher-operator/usher/controllers"
	"github.com/usher-operator/usher/controllers/apicurito/render"
	"github.com/usher-operator/usher/controllers/engine"
	"github.com/usher-operator/usher/internal/apicurito"
	"github.com/usher-operator/usher/internal/imageflag"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/webhooks"
	apicuritorules "github.com/usher-operator/usher/webhooks/apicurito"
)

// +kubebuilder:rbac:groups=apicur.io,resources=apicuritoes,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=apicur.io,resources=apicuritoes/status,verbs=patch
// +kubebuilder:rbac:groups=apicur.io,resources=apicuritoes/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=configmaps;services,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=networking.k8s.io,resources=ingresses,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=gateway.networking.k8s.io,resources=httproutes,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=route.openshift.io,resources=routes,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=route.openshift.io,resources=routes/custom-host,verbs=create;update
// +kubebuilder:rbac:groups=console.openshift.io,resources=consolelinks,verbs=get;list;watch;create;patch;delete

const sample = `apiVersion: apicur.io/v1alpha1
kind: Apicurito
metadata:
  name: apicurito
spec:
  size: 1
`

// Kind describes the kind to the command line.
func Kind() controllers.Kind {
	rules := apicuritorules.NewRules()
	admission := rules.Admission()
	return controllers.Kind{
		Name:   "apicurito",
		Sample: sample,
		Flags: func(flags *pflag.FlagSet) {
			imageflag.Bind(flags, &rules.UIImage, "apicurito-image", "RELATED_IMAGE_APICURITO", "Apicurito's UI")
			imageflag.Bind(flags, &rules.GeneratorImage, "apicurito-generator-image", "RELATED_IMAGE_GENERATOR", "Apicurito's generator")
		},
		Reviewers: []webhooks.Reviewer{admission},
		Controller: &engine.Kind[*v1alpha1.Apicurito, apicurito.Settings, render.Facts]{
			Admission: admission,
			Children: []schema.GroupVersionKind{
				corev1.SchemeGroupVersion.WithKind("ConfigMap"),
				corev1.SchemeGroupVersion.WithKind("Service"),
				appsv1.SchemeGroupVersion.WithKind("Deployment"),
				networkingv1.SchemeGroupVersion.WithKind("Ingress"),
				platform.HTTPRoute,
				platform.Route,
				platform.ConsoleLink,
			},
			Gather:    gather,
			Render:    render.Plan,
			Summarize: summarize,
			Predecessor: &engine.Predecessor[*v1alpha1.Apicurito]{
				Managers: []string{"apicurito"},
				// The Apicurito operator's Deployments have no labels, so only their owner tells them apart.
				Labels: func(*v1alpha1.Apicurito) labels.Set { return nil },
			},
		},
	}
}
