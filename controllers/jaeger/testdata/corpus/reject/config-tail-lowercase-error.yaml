# expect: spec.allInOne.config.processors.tail_sampling.policies\[0\].status_code.status_codes
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: sample
spec:
  allInOne:
    config:
      processors:
        tail_sampling:
          policies:
          - name: a
            type: status_code
            status_code:
              status_codes:
              - error
      service:
        pipelines:
          traces:
            processors:
            - tail_sampling
