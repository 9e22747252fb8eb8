package main

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/usher-operator/usher/cmd/install"
)

const (
	namespaced    = apiextensionsv1.NamespaceScoped
	clusterScoped = apiextensionsv1.ClusterScoped
)

// scopeTable has the scope of each resource, under the name RESOURCE.GROUP.
type scopeTable map[string]apiextensionsv1.ResourceScope

// otherScopes lists the resources that are known neither to client-go nor from one of Usher's CRDs.
var otherScopes = scopeTable{
	"apiservices.apiregistration.k8s.io":             clusterScoped,
	"consolelinks.console.openshift.io":              clusterScoped,
	"consoleyamlsamples.console.openshift.io":        clusterScoped,
	"customresourcedefinitions.apiextensions.k8s.io": clusterScoped,
	"elasticsearches.logging.openshift.io":           namespaced,
	"httproutes.gateway.networking.k8s.io":           namespaced,
	"podmonitors.monitoring.coreos.com":              namespaced,
	"routes.route.openshift.io":                      namespaced,
	"servicemonitors.monitoring.coreos.com":          namespaced,
}

// confinableKinds are the kinds that can run with watched namespaces.
func (g generator) confinableKinds() []string {
	return slices.DeleteFunc(slices.Clone(g.kinds.All), func(kind string) bool { return slices.Contains(g.kinds.ClusterWide, kind) })
}

func (g generator) writeScopes() error {
	resources, err := g.clusterScopedResources()
	if err != nil {
		return err
	}
	return g.write("config/"+install.ScopesFile, "# "+generatedNote+`
# This file is not a manifest. It lists the resources in Usher's roles that have no namespace. With watched
# namespaces, the rules for these stay in a ClusterRole, and every other rule moves into a Role in each namespace.
clusterScoped:
- `+strings.Join(resources, "\n- ")+"\n")
}

// clusterScopedResources returns the resources without a namespace that an installation with watched namespaces may need.
func (g generator) clusterScopedResources() ([]string, error) {
	known, err := g.knownScopes()
	if err != nil {
		return nil, err
	}
	manifests, err := g.readManifests(slices.Concat([]string{"rbac", "selfsigned"}, kindFolders(g.confinableKinds()))...)
	if err != nil {
		return nil, err
	}
	rules, err := install.GrantedRules(objectsOf(manifests))
	if err != nil {
		return nil, err
	}
	// Rules are split by the resource's name alone, so the name must have the same scope in every group.
	byName := scopeTable{}
	for _, resource := range resourcesOf(rules) {
		scope, ok := known[resource.String()]
		if !ok {
			return nil, fmt.Errorf("an RBAC marker names %s, whose scope is unknown: "+
				"correct the marker, or add the resource to otherScopes in cmd/install/generate/scopes.go", resource)
		}
		if other, seen := byName[resource.Resource]; seen && other != scope {
			return nil, fmt.Errorf("an RBAC marker names %s, which has the scope %s, but another group's %s have the scope %s: "+
				"make SplitRules in cmd/install/confine.go compare groups too", resource, scope, resource.Resource, other)
		}
		byName[resource.Resource] = scope
	}
	maps.DeleteFunc(byName, func(_ string, scope apiextensionsv1.ResourceScope) bool { return scope == namespaced })
	return slices.Sorted(maps.Keys(byName)), nil
}

// resourcesOf lists what the rules name. A subresource counts as its parent.
func resourcesOf(rules []rbacv1.PolicyRule) []schema.GroupResource {
	var resources []schema.GroupResource
	for _, rule := range rules {
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				parent, _, _ := strings.Cut(resource, "/")
				resources = append(resources, schema.GroupResource{Group: group, Resource: parent})
			}
		}
	}
	return resources
}

func (g generator) knownScopes() (scopeTable, error) {
	known, err := builtInScopes()
	if err != nil {
		return nil, err
	}
	maps.Copy(known, otherScopes)
	manifests, err := g.readManifests(kindFolders(g.kinds.All)...)
	for _, m := range manifests {
		if m.object.GetKind() == "CustomResourceDefinition" {
			known[m.object.GetName()] = apiextensionsv1.ResourceScope(m.at("spec", "scope").value.Value)
		}
	}
	return known, err
}

// builtInScopes reads the scopes of Kubernetes' own resources from client-go's methods.
// CoreV1().Pods(namespace) takes a namespace, and CoreV1().Nodes() does not.
func builtInScopes() (scopeTable, error) {
	known := scopeTable{}
	for group := range reflect.TypeFor[kubernetes.Interface]().Methods() {
		if group.Name == "Discovery" {
			continue
		}
		for resource := range group.Type.Out(0).Methods() {
			create, ok := resource.Type.Out(0).MethodByName("Create")
			if !ok {
				continue
			}
			kinds, _, err := scheme.Scheme.ObjectKinds(reflect.New(create.Type.Out(0).Elem()).Interface().(runtime.Object))
			if err != nil {
				return nil, err
			}
			name := schema.GroupResource{Group: kinds[0].Group, Resource: strings.ToLower(resource.Name)}.String()
			known[name] = clusterScoped
			if resource.Type.NumIn() > 0 {
				known[name] = namespaced
			}
		}
	}
	return known, nil
}
