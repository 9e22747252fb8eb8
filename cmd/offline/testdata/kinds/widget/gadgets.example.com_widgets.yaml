apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.gadgets.example.com
spec:
  group: gadgets.example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
          spec:
            type: object
            properties:
              color: {type: string, enum: [red, green]}
              password: {type: string}
              size:
                x-kubernetes-int-or-string: true
                anyOf: [{type: integer}, {type: string}]
              scale:
                type: object
                default: {}
                properties:
                  minimum: {type: integer, default: 1, minimum: 0}
                  maximum: {type: integer, default: 5}
                x-kubernetes-validations:
                - {rule: self.minimum <= self.maximum, message: minimum must not be above maximum}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
