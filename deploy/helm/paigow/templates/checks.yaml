{{- /* What the schema could refuse only with a worse message. */ -}}
{{- with .Values }}
{{- if .trial.enabled }}
  {{- if or .postgres.host .postgres.caSecret.name .kafka.bootstrap .kafka.tls .kafka.caSecret.name .kafka.clientSecret.name .kafka.username }}
    {{- fail "trial.enabled brings its own Postgres and Kafka: turn it off to use the values under postgres and kafka" }}
  {{- end }}
{{- else if not .postgres.host }}
  {{- fail "set postgres.host, or trial.enabled=true for a Postgres and a Kafka inside the release" }}
{{- else if not .postgres.passwordSecret.name }}
  {{- fail "set postgres.passwordSecret.name to the Secret with the password of postgres.user" }}
{{- end }}
{{- if and (hasPrefix "verify" .postgres.sslMode) (not .postgres.caSecret.name) }}
  {{- fail "this postgres.sslMode needs postgres.caSecret.name" }}
{{- end }}
{{- if ne (empty .kafka.username) (empty .kafka.passwordSecret.name) }}
  {{- fail "kafka.username and kafka.passwordSecret.name go together" }}
{{- end }}
{{- if and (.follow).enabled (not ((.follow).tokenSecret).name) }}
  {{- fail "follow.enabled needs follow.tokenSecret.name, a Secret with the token from `paigow admin token auditor`" }}
{{- end }}
{{- if and .ingress.enabled (not .ingress.page.host) }}
  {{- fail "ingress.enabled needs ingress.page.host" }}
{{- end }}
{{- if and .ingress.enabled (eq .ingress.page.host .ingress.grpc.host) }}
  {{- fail "ingress.grpc.host must differ from ingress.page.host" }}
{{- end }}
{{- if and .gatewayApi.enabled (not (and .gatewayApi.pageHost .gatewayApi.parentRefs)) }}
  {{- fail "gatewayApi.enabled needs gatewayApi.pageHost and gatewayApi.parentRefs" }}
{{- end }}
{{- if and .gatewayApi.enabled (eq .gatewayApi.pageHost .gatewayApi.grpcHost) }}
  {{- fail "gatewayApi.grpcHost must differ from gatewayApi.pageHost" }}
{{- end }}
{{- end }}
{{- if not (regexMatch "^[a-z][a-z0-9-]*$" .Release.Name) }}
  {{- fail "the release's name must start with a letter and have no dot, since Services are named after it" }}
{{- end }}
