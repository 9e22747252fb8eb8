// Package config holds the manifests that install Usher, as kustomize bases embedded in the binary.
package config

import "embed"

// The core role has what Usher needs whichever kinds it serves.
//
// Events on the resources that it reconciles:
// +kubebuilder:rbac:groups="",resources=events,verbs=create
//
// Whether a requester holds the rights that a spec lends, and who may read metrics:
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create
// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
//
// Which optional APIs exist, and whether the installed CRDs are Usher's:
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get;list;watch
// +kubebuilder:rbac:groups=apiregistration.k8s.io,resources=apiservices,verbs=list;watch
//
// Whether another operator's webhooks still see Usher's resources:
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=mutatingwebhookconfigurations;validatingwebhookconfigurations,verbs=list;watch

// Files has one folder for each base. kinds/WORD holds a kind's CRDs, as GROUP_PLURAL.yaml, with its roles and webhooks.
//
//go:embed certmanager kinds manager rbac selfsigned
var Files embed.FS
