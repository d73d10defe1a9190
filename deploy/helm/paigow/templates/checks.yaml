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
{{- range $name, $store := dict "archive" (.archive | default dict) "backup" (.backup | default dict) }}
  {{- if and $store.url $store.claim }}
    {{- fail (printf "give %s.url for a bucket or %s.claim for a volume, not both" $name $name) }}
  {{- end }}
  {{- if and $store.schedule (not $store.every) }}
    {{- fail (printf "%s.schedule needs %s.every, the time between its runs, for the alert" $name $name) }}
  {{- end }}
  {{- if and $store.every (not $store.schedule) }}
    {{- fail (printf "%s.every is only for the alert: set %s.schedule to match" $name $name) }}
  {{- end }}
{{- end }}
{{- if and (.archive).olderThan (not (or .archive.url .archive.claim)) }}
  {{- fail "archive.olderThan needs archive.url or archive.claim" }}
{{- end }}
{{- if ne (empty (.backup).recipients) (empty (or (.backup).url (.backup).claim)) }}
  {{- fail "backup.recipients goes with backup.url or backup.claim: a backup to a store is always encrypted" }}
{{- end }}
{{- range (.backup).recipients }}
  {{- /* The schema would print the value, which may be a secret key. */}}
  {{- if not (regexMatch "^(age1[0-9a-z]{58}|ssh-(ed25519|rsa) AAAA.*)$" (trim .)) }}
    {{- fail "backup.recipients takes only public keys: age1…, ssh-ed25519 or ssh-rsa" }}
  {{- end }}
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
