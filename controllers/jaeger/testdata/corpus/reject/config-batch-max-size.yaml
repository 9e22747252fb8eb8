# expect: spec.allInOne.config.processors.batch.send_batch_max_size
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: sample
spec:
  allInOne:
    config:
      processors:
        batch:
          send_batch_max_size: 1000
      service:
        pipelines:
          traces:
            processors:
            - batch
