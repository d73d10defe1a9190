{{- if .Values.networkPolicy.enabled }}
{{- $all := list "gateway" "lobby" "table" "settlement" }}
{{- $callers := dict "lobby" $all "table" $all "settlement" $all "gateway" (list "lobby" "toolbox") }}
{{- $scraped := $all }}
{{- if (.Values.follow).enabled }}
{{- $_ := set $callers "gateway" (append $callers.gateway "follow") }}
{{- $_ := set $callers "follow" list }}
{{- $scraped = append $all "follow" }}
{{- end }}
{{- $ports := dict "postgres" 5432 "kafka" 9092 }}
{{- if .Values.trial.enabled }}
{{- range keys $ports }}{{ $_ := set $callers . (list "lobby" "table" "settlement" "migrate" "toolbox") }}{{ end }}
{{- $_ := set $callers "postgres" (concat $callers.postgres (include "paigow.chores" $ | fromYaml | keys | sortAlpha)) }}
{{- end }}
{{- range $component, $from := $callers }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "paigow.metadata" (list $ $component) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "paigow.selector" (list $ $component) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    {{- if $from }}
    - ports: [{port: {{ get $ports $component | default 8701 }}}]
      from:
        - podSelector:
            matchLabels: {{- include "paigow.releaseSelector" $ | nindent 14 }}
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: In, values: {{ toJson $from }}}
    {{- end }}
    {{- if eq $component "gateway" }}
    - ports: [{port: 8700}, {port: 8701}]
      {{- with $.Values.networkPolicy.playersFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
    {{- if and (has $component $scraped) $.Values.networkPolicy.metricsFrom }}
    - ports: [{port: 8703}]
      from: {{ toJson $.Values.networkPolicy.metricsFrom }}
    {{- end }}
{{- end }}
{{- end }}
