# Not a manifest. With watched namespaces, usher manifests and the chart keep the rules
# for these resources in a ClusterRole, and move every other rule into Roles.
clusterScoped:
- apiservices
- clusterrolebindings
- clusterroles
- consolelinks
- consoleyamlsamples
- customresourcedefinitions
- mutatingwebhookconfigurations
- namespaces
- subjectaccessreviews
- tokenreviews
- validatingwebhookconfigurations
