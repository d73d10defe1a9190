{{- define "paigow.variables" -}}
{{- $ := first . -}}
{{- $service := last . -}}
{{- $name := include "paigow.name" $ -}}
- name: PAIGOW_INSTANCE
  valueFrom: {fieldRef: {fieldPath: metadata.name}}
- {name: PAIGOW_LISTEN, value: "0.0.0.0:8701"}
- {name: PAIGOW_HEALTH_LISTEN, value: "0.0.0.0:8702"}
- {name: PAIGOW_METRICS_LISTEN, value: "0.0.0.0:8703"}
- {name: PAIGOW_KEYS_DIR, value: /etc/paigow/keys}
- {name: PAIGOW_LOBBY_ADDRESS, value: "{{ $name }}-lobby:8701"}
- {name: PAIGOW_TABLE_ADDRESS, value: "{{ $name }}-table:8701"}
- {name: PAIGOW_SETTLEMENT_ADDRESS, value: "{{ $name }}-settlement:8701"}
{{- with $.Values.tracing.endpoint }}
- {name: PAIGOW_OTLP_ENDPOINT, value: {{ include "paigow.literal" . }}}
- {name: PAIGOW_TRACE_RATIO, value: {{ include "paigow.literal" $.Values.tracing.ratio }}}
{{- end }}
{{- if $.Values.internalTls.secret }}
- {name: PAIGOW_TLS_CA, value: /etc/paigow/tls/ca.crt}
- {name: PAIGOW_TLS_CERT, value: /etc/paigow/tls/tls.crt}
- {name: PAIGOW_TLS_KEY, value: /etc/paigow/tls/tls.key}
- {name: PAIGOW_TLS_NAME, value: {{ quote $.Values.internalTls.name }}}
{{- end }}
{{- if eq $service "gateway" }}
{{- $proxies := toString $.Values.proxies }}
{{- if eq $proxies "auto" }}{{ $proxies = ternary "1" "0" (or $.Values.ingress.enabled $.Values.gatewayApi.enabled) }}{{ end }}
- {name: PAIGOW_HTTP_LISTEN, value: "0.0.0.0:8700"}
- {name: PAIGOW_PROXIES, value: {{ quote $proxies }}}
{{- with include "paigow.publicUrl" $ }}
- {name: PAIGOW_PUBLIC_URL, value: {{ quote . }}}
{{- end }}
{{- with $.Values.webOrigins }}
- {name: PAIGOW_WEB_ORIGINS, value: {{ join "," . | quote }}}
{{- end }}
{{- else }}
{{ include "paigow.serverVariables" (list $ (printf "paigow_%s" $service)) }}
{{ include "paigow.fromSecret" (list "PGPASSWORD" (include "paigow.passwordsSecret" $) $service) }}
{{- end }}
{{- if eq $service "table" }}
- name: POD_IP
  valueFrom: {fieldRef: {fieldPath: status.podIP}}
- {name: PAIGOW_ADVERTISE, value: "$(POD_IP):8701"}
{{- with include "paigow.witnessesVariable" $ }}{{ nindent 0 . }}{{ end }}
{{- range $chore, $timing := include "paigow.chores" $ | fromYaml }}
- {name: PAIGOW_{{ upper $chore }}_EVERY, value: {{ $timing.every }}}
{{- end }}
{{- end }}
{{- if has $service (list "table" "settlement") }}
{{- include "paigow.storeVariables" (list (include "paigow.store" (list $ "reader") | fromYaml)) }}
{{- end }}
{{- if eq $service "lobby" }}
# For `paigow admin`, which runs here since only the lobby can sign a token.
- {name: PAIGOW_ADDRESS, value: "{{ $name }}-gateway:8701"}
{{- $signOn := $.Values.signOn | default dict }}
{{- $mail := $.Values.mail | default dict }}
{{- with include "paigow.publicUrl" $ }}
- {name: PAIGOW_PUBLIC_URL, value: {{ quote . }}}
{{- else }}
{{- if or $signOn.issuer $mail.url }}{{ fail "signOn and mail need the page's address: set publicUrl" }}{{ end }}
{{- end }}
{{- with $signOn.issuer }}
- {name: PAIGOW_OIDC_ISSUER, value: {{ include "paigow.literal" . }}}
- {name: PAIGOW_OIDC_CLIENT_ID, value: {{ required "signOn.clientId is needed" $signOn.clientId | include "paigow.literal" }}}
- {name: PAIGOW_OIDC_NAME, value: {{ include "paigow.literal" ($signOn.name | default "") }}}
{{- with ($signOn.clientSecret).name }}
{{ include "paigow.fromSecret" (list "PAIGOW_OIDC_CLIENT_SECRET" . ($signOn.clientSecret.key | default "secret")) }}
{{- end }}
{{- end }}
{{- with $mail.url }}
- {name: PAIGOW_SMTP_URL, value: {{ include "paigow.literal" . }}}
- {name: PAIGOW_MAIL_FROM, value: {{ required "mail.from is needed" $mail.from | include "paigow.literal" }}}
{{- with $mail.username }}
- {name: PAIGOW_SMTP_USERNAME, value: {{ include "paigow.literal" . }}}
{{ include "paigow.fromSecret" (list "PAIGOW_SMTP_PASSWORD" (required "mail.passwordSecret.name is needed" ($mail.passwordSecret).name) ($mail.passwordSecret.key | default "password")) }}
{{- end }}
{{- end }}
{{- if $.Values.game }}
- {name: PAIGOW_GAME_FILE, value: /etc/paigow/game/game.toml}
{{- end }}
{{- end }}
{{- end -}}

{{- $ownKeys := dict "lobby" (list "token") "table" (list "dealer" "receipt") "settlement" list "gateway" list }}
{{- range $service, $keys := $ownKeys }}
{{- $this := list $ $service }}
{{- $values := include "paigow.serviceValues" $this | fromYaml }}
{{- $hasData := ne $service "gateway" }}
{{- $serversVolume := and $hasData (include "paigow.serversVolume" $) }}
{{- $hasGame := and (eq $service "lobby") $.Values.game }}
{{- $variables := include "paigow.variables" $this }}
{{- $stores := ternary (list (include "paigow.store" (list $ "reader") | fromYaml)) list (has $service (list "table" "settlement")) }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "paigow.metadata" $this | nindent 2 }}
spec:
  {{- if $.Values.stopped }}
  replicas: 0
  {{- else if not $values.autoscaling.enabled }}
  replicas: {{ $values.replicas }}
  {{- end }}
  minReadySeconds: {{ $values.minReadySeconds }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{- include "paigow.selector" $this | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "paigow.labels" $this | fromYaml) $values.podLabels | toYaml | nindent 8 }}
      {{- with $values.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      {{- include "paigow.pod" (list $ $.Values.podUser $values) | nindent 6 }}
      {{- with include "paigow.storeAccount" $stores }}{{ nindent 6 . }}{{ end }}
      terminationGracePeriodSeconds: {{ add $values.drainSeconds 20 }}
      {{- with $values.affinity }}
      affinity: {{ toJson . }}
      {{- end }}
      {{- with $values.spread.over }}
      topologySpreadConstraints:
        {{- range . }}
        - topologyKey: {{ quote . }}
          maxSkew: 1
          whenUnsatisfiable: {{ $values.spread.whenUnsatisfiable }}
          labelSelector:
            matchLabels: {{- include "paigow.selector" $this | nindent 14 }}
          matchLabelKeys: [pod-template-hash]
        {{- end }}
      {{- end }}
      containers:
        - name: {{ $service }}
          {{- include "paigow.container" $ | nindent 10 }}
          command: [paigow, serve, {{ $service }}{{ if and $hasData $.Values.trial.enabled }}, --after-migrate{{ end }}]
          {{- with include "paigow.storeCredentials" $stores }}{{ nindent 10 . }}{{ end }}
          env:
            {{- $variables | nindent 12 }}
            {{- range fromYamlArray $variables }}
            {{- if hasKey $values.settings .name }}
            {{- fail (printf "the chart sets %s itself: take it out of the settings of %s" .name $service) }}
            {{- end }}
            {{- end }}
            {{- range $variable, $value := $values.settings }}
            - {name: {{ $variable }}, value: {{ include "paigow.literal" $value }}}
            {{- end }}
          ports:
            {{- if not $hasData }}
            - {name: page, containerPort: 8700}
            {{- end }}
            - {name: grpc, containerPort: 8701}
            - {name: health, containerPort: 8702}
            - {name: metrics, containerPort: 8703}
          # Ten minutes, since a service waits for Postgres before it listens.
          startupProbe: {grpc: {port: 8702}, periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 300}
          readinessProbe: {grpc: {port: 8702}, periodSeconds: 5, timeoutSeconds: 3, failureThreshold: 3}
          livenessProbe: {grpc: {port: 8702}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
          {{- with $values.drainSeconds }}
          lifecycle:
            preStop: {sleep: {seconds: {{ . }}}}
          {{- end }}
          resources: {{ toJson $values.resources }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: keys, mountPath: /etc/paigow/keys, readOnly: true}
            {{- if $serversVolume }}
            - {name: servers, mountPath: /etc/paigow/servers, readOnly: true}
            {{- end }}
            {{- if $.Values.internalTls.secret }}
            - {name: tls, mountPath: /etc/paigow/tls, readOnly: true}
            {{- end }}
            {{- if $hasGame }}
            - {name: game, mountPath: /etc/paigow/game, readOnly: true}
            {{- end }}
            {{- with include "paigow.storeMounts" $stores }}{{ trim . | nindent 12 }}{{ end }}
      volumes:
        {{- include "paigow.scratchVolume" $ | nindent 8 }}
        - name: keys
          secret:
            secretName: {{ include "paigow.keysSecret" $ | quote }}
            defaultMode: 288 # 0440
            items:
              {{- range concat (list "token-public" "service") $keys }}
              - {key: {{ . }}.json, path: {{ . }}.json}
              {{- end }}
        {{- with $serversVolume }}{{ nindent 8 . }}{{ end }}
        {{- with include "paigow.storeVolumes" $stores }}{{ trim . | nindent 8 }}{{ end }}
        {{- with $.Values.internalTls.secret }}
        - name: tls
          secret: {secretName: {{ quote . }}, defaultMode: 288}
        {{- end }}
        {{- if $hasGame }}
        - name: game
          configMap: {name: {{ include "paigow.gameConfigMap" $ }}}
        {{- end }}
{{- end }}
