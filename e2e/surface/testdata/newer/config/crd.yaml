apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.test}
spec:
  group: example.test
  scope: Namespaced
  names: {kind: Widget, plural: widgets, shortNames: [wd]}
  versions:
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [name]
            properties:
              added: {type: string}
              name: {type: string}
              size: {type: string}
              options: {type: object}
              parts:
                type: array
                items: {type: object, properties: {mode: {type: string, enum: [fast, faster]}}}
