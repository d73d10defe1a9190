{{/* A service's values over the defaults, as YAML. Takes (list $ service). */}}
{{- define "paigow.serviceValues" -}}
{{- $values := (first .).Values -}}
{{- mergeOverwrite (deepCopy $values.defaults) (deepCopy (get $values (last .) | default dict)) | toYaml -}}
{{- end -}}

{{/* What every pod has. Takes (list $ user placement). */}}
{{- define "paigow.pod" -}}
{{- $placement := last . -}}
automountServiceAccountToken: false
# A Service's variables would begin with PAIGOW_, like the settings.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
  fsGroupChangePolicy: OnRootMismatch
  {{- with index . 1 }}{{ toYaml . | nindent 2 }}{{ end }}
{{- with (first .).Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $field := list "nodeSelector" "tolerations" "priorityClassName" }}
{{- with get $placement $field }}
{{ $field }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "paigow.confinement" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
terminationMessagePolicy: FallbackToLogsOnError
{{- end -}}

{{- define "paigow.container" -}}
{{- with .Values.image -}}
image: "{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}"
imagePullPolicy: {{ .pullPolicy }}
{{- end }}
{{ include "paigow.confinement" . }}
{{- end -}}

{{- define "paigow.scratchVolume" -}}
- name: tmp
  emptyDir: {medium: Memory, sizeLimit: 64Mi}
{{- end -}}

{{/* Kubernetes expands $(NAME) in a value. Helm would write a large number as 1e+06. */}}
{{- define "paigow.literal" -}}
{{- ternary . (toJson .) (kindIs "string" .) | replace "$" "$$" | quote -}}
{{- end -}}

{{/* Takes (list variable secret key). */}}
{{- define "paigow.fromSecret" -}}
- name: {{ first . }}
  valueFrom:
    secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ last . | quote }}}
{{- end -}}

{{/* The variables that lead to Postgres and Kafka. Takes (list $ user). */}}
{{- define "paigow.serverVariables" -}}
{{- $ := first . -}}
{{- $postgres := $.Values.postgres -}}
{{- $kafka := $.Values.kafka -}}
{{- $user := last . | urlquery | replace "+" "%20" -}}
{{- if $.Values.trial.enabled -}}
- name: PAIGOW_DATABASE_URL
  value: postgresql://{{ $user }}@{{ include "paigow.name" $ }}-postgres:5432/postgres?sslmode=disable
- name: PAIGOW_KAFKA_BOOTSTRAP
  value: {{ include "paigow.name" $ }}-kafka:9092
{{- else -}}
{{- $mode := $postgres.sslMode -}}
{{- if eq $mode "auto" }}{{ $mode = ternary "require" "verify-full" (empty $postgres.caSecret.name) }}{{ end -}}
- name: PAIGOW_DATABASE_URL
  value: postgresql://{{ $user }}@{{ $postgres.host }}:{{ $postgres.port }}/{{ urlquery $postgres.database | replace "+" "%20" }}?sslmode={{ $mode }}
    {{- if $postgres.caSecret.name }}&sslrootcert=/etc/paigow/servers/postgres-ca.crt{{ end }}
{{- with $kafka.bootstrap }}
- {name: PAIGOW_KAFKA_BOOTSTRAP, value: {{ quote . }}}
{{- end }}
{{- end }}
- {name: PAIGOW_KAFKA_TOPIC, value: {{ quote $kafka.topic }}}
{{- if $kafka.tls }}
- {name: PAIGOW_KAFKA_TLS, value: "true"}
{{- end }}
{{- if $kafka.caSecret.name }}
- {name: PAIGOW_KAFKA_TLS_CA, value: /etc/paigow/servers/kafka-ca.crt}
{{- end }}
{{- if $kafka.clientSecret.name }}
- {name: PAIGOW_KAFKA_TLS_CERT, value: /etc/paigow/servers/kafka.crt}
- {name: PAIGOW_KAFKA_TLS_KEY, value: /etc/paigow/servers/kafka.key}
{{- end }}
{{- if $kafka.username }}
- {name: PAIGOW_KAFKA_USERNAME, value: {{ include "paigow.literal" $kafka.username }}}
- {name: PAIGOW_KAFKA_SASL_MECHANISM, value: {{ $kafka.saslMechanism }}}
{{ include "paigow.fromSecret" (list "PAIGOW_KAFKA_PASSWORD" $kafka.passwordSecret.name $kafka.passwordSecret.key) }}
{{- end }}
{{- end -}}

{{/* The same, as the database's owner. */}}
{{- define "paigow.ownerVariables" -}}
{{- $trial := .Values.trial.enabled -}}
{{- $password := ternary (dict "name" (include "paigow.passwordsSecret" $) "key" "admin") .Values.postgres.passwordSecret $trial -}}
{{ include "paigow.serverVariables" (list $ (ternary "paigow" .Values.postgres.user $trial)) }}
{{ include "paigow.fromSecret" (list "PGPASSWORD" $password.name $password.key) }}
{{- end -}}

{{/* The variable that names the witnesses, or nothing. */}}
{{- define "paigow.witnessesVariable" -}}
{{- $pairs := list -}}
{{- range .Values.witnesses }}{{ $pairs = append $pairs (printf "%s %s" .key .url) }}{{ end -}}
{{- with $pairs -}}
- {name: PAIGOW_WITNESSES, value: {{ include "paigow.literal" (join ", " .) }}}
{{- end -}}
{{- end -}}

{{/* The certificates that the servers' variables name, or nothing. */}}
{{- define "paigow.serversVolume" -}}
{{- $postgres := .Values.postgres.caSecret -}}
{{- $kafka := .Values.kafka.caSecret -}}
{{- $client := .Values.kafka.clientSecret -}}
{{- if or $postgres.name $kafka.name $client.name -}}
- name: servers
  projected:
    defaultMode: 288 # 0440
    sources:
      {{- if $postgres.name }}
      - secret:
          name: {{ quote $postgres.name }}
          items: [{key: {{ quote $postgres.key }}, path: postgres-ca.crt}]
      {{- end }}
      {{- if $kafka.name }}
      - secret:
          name: {{ quote $kafka.name }}
          items: [{key: {{ quote $kafka.key }}, path: kafka-ca.crt}]
      {{- end }}
      {{- if $client.name }}
      - secret:
          name: {{ quote $client.name }}
          items:
            - {key: {{ quote $client.certKey }}, path: kafka.crt}
            - {key: {{ quote $client.keyKey }}, path: kafka.key}
      {{- end }}
{{- end -}}
{{- end -}}

{{/* Takes the hook's weight. Argo CD reads these as PreSync and its waves. */}}
{{- define "paigow.hook" -}}
annotations:
  helm.sh/hook: pre-install,pre-upgrade
  helm.sh/hook-weight: {{ quote . }}
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end -}}
