allInOne:
  config:
    processors:
      batch:
        send_batch_size: ${env:BATCH_SIZE}
        send_batch_max_size: 1000
        timeout: ${env:FLUSH:-1s}
        metadata_keys: [tenant, team]
      memory_limiter: {check_interval: 1s, limit_mib: 400, spike_limit_mib: 100, min_gc_interval_when_hard_limited: 5s}
      memory_limiter/share: {check_interval: "${WAIT}", limit_percentage: 80, spike_limit_percentage: 20}
      attributes:
        include:
          match_type: regexp
          services: [shop-.*]
          attributes: [{key: http.route, value: ^/api/}]
          libraries: [{name: grpc, version: 1\..*}]
        exclude:
          match_type: strict
          span_kinds: [SPAN_KIND_INTERNAL]
          resources: [{key: env, value: test}]
        actions:
          - {action: insert, key: cluster, value: east}
          - {action: upsert, key: user, from_attribute: enduser.id}
          - {action: delete, pattern: ^secret\..*}
          - {action: hash, key: email}
          - {action: extract, key: url, pattern: "^/users/(?P<user>[^/]+)"}
          - {action: convert, key: status, converted_type: int}
    service:
      pipelines:
        traces: {processors: [memory_limiter, memory_limiter/share, attributes, batch]}
---
allInOne:
  config:
    processors:
      filter:
        error_mode: ignore
        traces:
          resource: ['attributes["env"] == "test"']
          span:
            - attributes["http.route"] == "/health" and kind == SPAN_KIND_SERVER
            - IsMatch(name, "^GET /(ready|live)\\d*") or not IsRootSpan()
            - (end_time - start_time) < Duration("1ms") and (status.code != STATUS_CODE_ERROR)
            - Concat([resource.attributes["service.name"], span.name], "/") == "a/b"
            - Len(events) > 2 * 3 or parent_span_id == SpanID(0x0000000000000000)
          spanevent: ['name == "debug" and span.attributes["a"][0] != nil']
      filter/older:
        spans:
          exclude: {match_type: regexp, span_names: [health.*]}
      filter/others:
        metrics:
          metric: ['type == METRIC_DATA_TYPE_SUM and HasAttrKeyOnDatapoint("a")']
          datapoint: [metric.name == "a" and value_double > 1.5]
        logs:
          exclude: {match_type: regexp, bodies: [^debug], severity_number: {min: WARN}}
    exporters:
      nop: {}
    service:
      pipelines:
        traces: {processors: [filter, filter/older]}
        logs: {receivers: [otlp], processors: [filter/others], exporters: [nop]}
---
allInOne:
  config:
    processors:
      tail_sampling:
        decision_wait: 5s
        num_traces: 1000
        expected_new_traces_per_sec: 10
        decision_cache: {sampled_cache_size: 1000}
        policies:
          - {name: errors, type: status_code, status_code: {status_codes: [ERROR, UNSET]}}
          - {name: slow, type: latency, latency: {threshold_ms: 500}}
          - {name: some, type: probabilistic, probabilistic: {sampling_percentage: 12.5}}
          - {name: routes, type: string_attribute, string_attribute: {key: route, values: [/cart/.*], enabled_regex_matching: true}}
          - {name: codes, type: numeric_attribute, numeric_attribute: {key: code, min_value: 500}}
          - {name: marked, type: ottl_condition, ottl_condition: {error_mode: silent, span: ['attributes["keep"] == true']}}
          - name: both
            type: and
            and:
              and_sub_policy:
                - {name: large, type: span_count, span_count: {min_spans: 20}}
                - {name: flagged, type: boolean_attribute, boolean_attribute: {key: flag, value: true}}
          - name: noise
            type: drop
            drop:
              drop_sub_policy: [{name: state, type: trace_state, trace_state: {key: a, values: [b]}}]
          - name: shared
            type: composite
            composite:
              max_total_spans_per_second: 1000
              policy_order: [limited, rest]
              rate_allocation: [{policy: limited, percent: 50}]
              composite_sub_policy:
                - {name: limited, type: rate_limiting, rate_limiting: {spans_per_second: 35}}
                - {name: rest, type: always_sample}
    service:
      pipelines:
        traces: {processors: [tail_sampling, batch]}
