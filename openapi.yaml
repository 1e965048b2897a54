info:
  description: Builds the decision tree with the least expected total of test costs and losses, and asks
    its caller for one feature at a time.
  title: asknext
  version: '1'
security:
- key: []
paths:
  /v1/models/{model}/classify:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClassifyReply'
              example:
                model: triage
                version: 1
                status: ask
                ask:
                  feature: swab
                  cost: 15.0
                  kind: categorical
                  outcomes:
                  - negative
                  - positive
                  question: What does the flu swab show?
                decision: null
                reason: null
                provisional: pneumonia
                probabilities:
                  cold: 0.171
                  flu: 0.592
                  pneumonia: 0.237
                plan: tree
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '410':
          $ref: '#/components/responses/Error410'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Get the next feature to measure, or the decision
      description: 'Keeps no state: send all that is known so far.'
      tags:
      - classify
      operationId: classify_case
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ClassifyRequest'
            example:
              answers:
                fever: 'yes'
      x-role: classify
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
  /v1/cases:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Case'
              example:
                id: c41b7a0e52d94f3b8a6e0d9c7f215b84
                model: triage
                version: 1
                reference: visit-1042
                status: ask
                ask:
                  feature: swab
                  kind: categorical
                  cost: 15
                  outcomes:
                  - negative
                  - positive
                decision: null
                reason: null
                provisional: pneumonia
                probabilities:
                  cold: 0.171
                  flu: 0.592
                  pneumonia: 0.237
                plan: tree
                answers:
                  fever: 'yes'
                unavailable: []
                spent: 1
                budget: null
                actual: null
                revision: 4
                created_at: '2026-03-02T09:15:04.120+00:00'
                updated_at: '2026-03-02T09:15:04.120+00:00'
          headers:
            Location:
              description: Where to GET it.
              schema:
                type: string
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '410':
          $ref: '#/components/responses/Error410'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Open a case, and get its first step
      description: It stays on the version that it begins with. Answers that it begins with are not billed.
      tags:
      - cases
      operationId: open_case
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CaseRequest'
            example:
              model: triage
              reference: visit-1042
      parameters:
      - in: header
        name: Idempotency-Key
        description: Any text that is new for each request, such as a UUID. A repeat with the same text
          creates nothing, and gets what the first request created. With another body it is 422.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      x-role: classify
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CaseSummaryPage'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: List cases, newest first, without their answers
      tags:
      - cases
      operationId: list_cases
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 100
          minimum: 1
          maximum: 1000
        required: false
      - in: query
        name: model
        description: Only this model's.
        schema:
          type: string
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
        required: false
      - in: query
        name: version
        description: With `model`.
        schema:
          type: integer
          minimum: 1
          maximum: 2147483648
        required: false
      - in: query
        name: status
        schema:
          type: string
          enum:
          - ask
          - decided
        required: false
      - in: query
        name: reference
        description: Only those with exactly this reference.
        schema:
          type: string
          minLength: 1
          maxLength: 500
        required: false
      x-role: classify
  /v1/cases/{case}:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Case'
              example:
                id: c41b7a0e52d94f3b8a6e0d9c7f215b84
                model: triage
                version: 1
                reference: visit-1042
                status: ask
                ask:
                  feature: swab
                  kind: categorical
                  cost: 15
                  outcomes:
                  - negative
                  - positive
                decision: null
                reason: null
                provisional: pneumonia
                probabilities:
                  cold: 0.171
                  flu: 0.592
                  pneumonia: 0.237
                plan: tree
                answers:
                  fever: 'yes'
                unavailable: []
                spent: 1
                budget: null
                actual: null
                revision: 4
                created_at: '2026-03-02T09:15:04.120+00:00'
                updated_at: '2026-03-02T09:15:04.120+00:00'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Get a case and its present step
      tags:
      - cases
      operationId: get_case
      x-role: classify
    parameters:
    - in: path
      name: case
      required: true
      schema:
        type: string
        minLength: 1
    patch:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Case'
              example:
                id: c41b7a0e52d94f3b8a6e0d9c7f215b84
                model: triage
                version: 1
                reference: visit-1042
                status: ask
                ask:
                  feature: swab
                  kind: categorical
                  cost: 15
                  outcomes:
                  - negative
                  - positive
                decision: null
                reason: null
                provisional: pneumonia
                probabilities:
                  cold: 0.171
                  flu: 0.592
                  pneumonia: 0.237
                plan: tree
                answers:
                  fever: 'yes'
                unavailable: []
                spent: 1
                budget: null
                actual: null
                revision: 4
                created_at: '2026-03-02T09:15:04.120+00:00'
                updated_at: '2026-03-02T09:15:04.120+00:00'
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '409':
          $ref: '#/components/responses/Error409'
        '410':
          $ref: '#/components/responses/Error410'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Answer, correct or retract, and get the next step
      description: It is stored before the reply. A repeat changes nothing, and neither does a refused
        request.
      tags:
      - cases
      operationId: update_case
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CaseUpdate'
            example:
              answers:
                fever: 'yes'
      x-role: classify
    delete:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '204':
          description: No Content
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Erase a case, with its answers, its reference and its history
      description: A dataset that was made from it keeps its row, until that dataset is deleted.
      tags:
      - cases
      operationId: delete_case
      x-role: admin
  /v1/cases/{case}/events:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CaseEventPage'
              example:
                items:
                - number: 1
                  type: opened
                  options: {}
                  at: '2026-03-02T09:15:04.120+00:00'
                  key: 5f0c1d7e9b3a4c62a8e4d1f07b6c9a35
                - number: 2
                  type: asked
                  feature: fever
                  cost: 1
                  at: '2026-03-02T09:15:04.120+00:00'
                  key: 5f0c1d7e9b3a4c62a8e4d1f07b6c9a35
                - number: 3
                  type: answered
                  feature: fever
                  value: 'yes'
                  cost: 1
                  volunteered: false
                  at: '2026-03-02T09:15:04.120+00:00'
                  key: 5f0c1d7e9b3a4c62a8e4d1f07b6c9a35
                - number: 4
                  type: asked
                  feature: swab
                  cost: 15
                  at: '2026-03-02T09:15:04.120+00:00'
                  key: 5f0c1d7e9b3a4c62a8e4d1f07b6c9a35
                next: null
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: List what was asked, answered and decided, by whom and when, oldest first
      tags:
      - cases
      operationId: list_case_events
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 100
          minimum: 1
          maximum: 1000
        required: false
      x-role: classify
    parameters:
    - in: path
      name: case
      required: true
      schema:
        type: string
        minLength: 1
  /v1/cases/{case}/actual:
    put:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Case'
              example:
                id: c41b7a0e52d94f3b8a6e0d9c7f215b84
                model: triage
                version: 1
                reference: visit-1042
                status: ask
                ask:
                  feature: swab
                  kind: categorical
                  cost: 15
                  outcomes:
                  - negative
                  - positive
                decision: null
                reason: null
                provisional: pneumonia
                probabilities:
                  cold: 0.171
                  flu: 0.592
                  pneumonia: 0.237
                plan: tree
                answers:
                  fever: 'yes'
                unavailable: []
                spent: 1
                budget: null
                actual: null
                revision: 4
                created_at: '2026-03-02T09:15:04.120+00:00'
                updated_at: '2026-03-02T09:15:04.120+00:00'
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '409':
          $ref: '#/components/responses/Error409'
        '410':
          $ref: '#/components/responses/Error410'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Record the class that a case turned out to be
      tags:
      - cases
      operationId: record_actual_class
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Actual'
            example:
              class: flu
      x-role: classify
    parameters:
    - in: path
      name: case
      required: true
      schema:
        type: string
        minLength: 1
  /v1/models/{model}/builds:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Build'
              example:
                id: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                model: triage
                status: queued
                version: null
                error: null
                progress:
                  stage: queued
                  fraction: 0.0
                  best_cost: null
                  lower_bound: null
                attempts: 0
                created_at: '2026-03-01T09:30:00.000+00:00'
                started_at: null
                finished_at: null
          headers:
            Location:
              description: Where to GET it.
              schema:
                type: string
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
        '429':
          $ref: '#/components/responses/Error429'
      summary: Start a build
      description: Creates the model if it is new. The request is checked in full first, and every fault
        is listed.
      tags:
      - builds
      operationId: create_build
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BuildRequest'
            example:
              problem:
                description: 'An invented example: every figure is made up. Not medical advice.'
                classes:
                - name: cold
                  prior: 0.65
                - name: flu
                  prior: 0.25
                - name: pneumonia
                  prior: 0.1
                loss:
                  default: 100
                  entries:
                  - actual: pneumonia
                    decided: cold
                    loss: 800
                  - actual: pneumonia
                    decided: flu
                    loss: 600
                features:
                - name: fever
                  kind: categorical
                  question: "Is the temperature 38 \xB0C or more?"
                  cost: 1
                  outcomes:
                  - 'no'
                  - 'yes'
                  likelihood:
                    cold:
                      'no': 0.9
                      'yes': 0.1
                    flu:
                      'no': 0.1
                      'yes': 0.9
                    pneumonia:
                      'no': 0.1
                      'yes': 0.9
                - name: crackles
                  kind: categorical
                  question: Can crackles be heard in the chest?
                  cost: 6
                  outcomes:
                  - 'no'
                  - 'yes'
                  likelihood:
                    cold:
                      'no': 0.96
                      'yes': 0.04
                    flu:
                      'no': 0.9
                      'yes': 0.1
                    pneumonia:
                      'no': 0.25
                      'yes': 0.75
                - name: swab
                  kind: categorical
                  question: What does the flu swab show?
                  cost: 15
                  outcomes:
                  - negative
                  - positive
                  likelihood:
                    cold:
                      negative: 0.98
                      positive: 0.02
                    flu:
                      negative: 0.15
                      positive: 0.85
                    pneumonia:
                      negative: 0.95
                      positive: 0.05
                - name: x-ray
                  kind: categorical
                  question: What does the chest X-ray show?
                  cost: 45
                  outcomes:
                  - clear
                  - shadow
                  likelihood:
                    cold:
                      clear: 0.99
                      shadow: 0.01
                    flu:
                      clear: 0.97
                      shadow: 0.03
                    pneumonia:
                      clear: 0.05
                      shadow: 0.95
              description: The bundled example.
      parameters:
      - in: header
        name: Idempotency-Key
        description: Any text that is new for each request, such as a UUID. A repeat with the same text
          creates nothing, and gets what the first request created. With another body it is 422.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      x-role: build
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
  /v1/models/{model}/versions/{version}/rebuild:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Build'
              example:
                id: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                model: triage
                status: queued
                version: null
                error: null
                progress:
                  stage: queued
                  fraction: 0.0
                  best_cost: null
                  lower_bound: null
                attempts: 0
                created_at: '2026-03-01T09:30:00.000+00:00'
                started_at: null
                finished_at: null
          headers:
            Location:
              description: Where to GET it.
              schema:
                type: string
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '410':
          $ref: '#/components/responses/Error410'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
        '429':
          $ref: '#/components/responses/Error429'
      summary: Start a build from a version, with changed prices, method or data
      description: What is left out is as in that version, except its description and tags.
      tags:
      - builds
      operationId: rebuild_version
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RebuildRequest'
            example:
              loss:
                default: 200
      parameters:
      - in: header
        name: Idempotency-Key
        description: Any text that is new for each request, such as a UUID. A repeat with the same text
          creates nothing, and gets what the first request created. With another body it is 422.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      x-role: build
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
    - in: path
      name: version
      required: true
      schema:
        type: string
        minLength: 1
  /v1/builds:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BuildPage'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: List builds, newest first
      tags:
      - builds
      operationId: list_builds
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 100
          minimum: 1
          maximum: 1000
        required: false
      - in: query
        name: model
        description: Only this model's.
        schema:
          type: string
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
        required: false
      - in: query
        name: status
        schema:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
        required: false
      x-role: build
  /v1/builds/{build}:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Build'
              example:
                id: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                model: triage
                status: running
                version: null
                error: null
                progress:
                  stage: search
                  fraction: 0.4
                  best_cost: 21.9
                  lower_bound: 17.2
                attempts: 1
                created_at: '2026-03-01T09:30:00.000+00:00'
                started_at: '2026-03-01T09:30:00.000+00:00'
                finished_at: null
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Poll a build
      tags:
      - builds
      operationId: get_build
      x-role: build
    parameters:
    - in: path
      name: build
      required: true
      schema:
        type: string
        minLength: 1
  /v1/builds/{build}/cancel:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Build'
              example:
                id: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                model: triage
                status: running
                version: null
                error: null
                progress:
                  stage: search
                  fraction: 0.4
                  best_cost: 21.9
                  lower_bound: 17.2
                attempts: 1
                created_at: '2026-03-01T09:30:00.000+00:00'
                started_at: '2026-03-01T09:30:00.000+00:00'
                finished_at: null
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '409':
          $ref: '#/components/responses/Error409'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Cancel a build
      description: Safe to repeat. A cancelled build never makes a version.
      tags:
      - builds
      operationId: cancel_build
      x-role: build
    parameters:
    - in: path
      name: build
      required: true
      schema:
        type: string
        minLength: 1
  /v1/methods:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MethodList'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: List the methods and their options
      tags:
      - builds
      operationId: list_methods
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 100
          minimum: 1
          maximum: 1000
        required: false
      x-role: build
  /v1/datasets:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
              example:
                id: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                rows: 2
                sha256: b55a4a7ee3704ea2a21e42712411fb3d75eaf28b347af23837f98ad51c5b3a0e
                notes: []
                created_at: '2026-03-01T09:30:00.000+00:00'
                columns:
                - name: age
                  kind: numeric
                  missing: 0
                  min: 34
                  max: 61
                - name: cough
                  kind: categorical
                  missing: 0
                  outcomes:
                  - 'no'
                  - 'yes'
                - name: diagnosis
                  kind: categorical
                  missing: 0
                  outcomes:
                  - cold
                  - flu
          headers:
            Location:
              description: Where to GET it.
              schema:
                type: string
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
              example:
                id: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                status: queued
                error: null
                progress:
                  stage: queued
                  fraction: 0.0
                  best_cost: null
                  lower_bound: null
                attempts: 0
                created_at: '2026-03-01T09:30:00.000+00:00'
                started_at: null
                finished_at: null
                kind: upload
                dataset: null
          headers:
            Location:
              description: Where to GET it.
              schema:
                type: string
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '413':
          $ref: '#/components/responses/Error413'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
        '429':
          $ref: '#/components/responses/Error429'
      summary: Upload a table
      description: 'Send the file as the body or as the multipart field `file`; the format is told from
        the content.

        Up to 5 MiB the reply is the dataset. A larger file gets a job to poll, and so does one that

        unpacks to more than 6,000,000 cells or 80 MB.'
      tags:
      - datasets
      operationId: upload_dataset
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
              - file
          application/octet-stream:
            schema:
              type: string
              format: binary
            example: 'age,cough,diagnosis

              34,yes,flu

              61,no,cold

              '
      parameters:
      - in: query
        name: charset
        description: The character set of a text file, such as cp1250.
        schema:
          type: string
        required: false
      - in: query
        name: separator
        description: 'One character, or one of: tab, semicolon, pipe, comma, space.'
        schema:
          type: string
        required: false
      - in: query
        name: decimal
        description: The decimal mark of numbers that are written as text.
        schema:
          type: string
          enum:
          - point
          - comma
          - .
          - ','
        required: false
      - in: query
        name: sheet
        description: The name of the workbook's sheet to read.
        schema:
          type: string
        required: false
      - in: query
        name: header_row
        description: The row that names the columns, from 1; 0 if there is none.
        schema:
          type: integer
          minimum: 0
          maximum: 5000000
        required: false
      - in: query
        name: skip_rows
        description: Rows to leave out.
        schema:
          type: array
          items:
            type: integer
            minimum: 1
            maximum: 5000000
        required: false
        explode: false
        style: form
      - in: query
        name: keep_rows
        description: Rows that are data, though they look like units, totals or remarks.
        schema:
          type: array
          items:
            type: integer
            minimum: 1
            maximum: 5000000
        required: false
        explode: false
        style: form
      - in: query
        name: missing
        description: More values that mean not measured.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: false
        style: form
      - in: query
        name: not_missing
        description: Values such as NA that are real outcomes.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: false
        style: form
      - in: query
        name: spellings
        description: Whether outcomes such as Yes and yes stay apart or become one.
        schema:
          type: string
          enum:
          - keep
          - merge
        required: false
      x-role: build
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DatasetSummaryPage'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: List datasets, newest first
      tags:
      - datasets
      operationId: list_datasets
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 100
          minimum: 1
          maximum: 1000
        required: false
      x-role: build
  /v1/datasets/{dataset}:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
              example:
                id: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                rows: 2
                sha256: b55a4a7ee3704ea2a21e42712411fb3d75eaf28b347af23837f98ad51c5b3a0e
                notes: []
                created_at: '2026-03-01T09:30:00.000+00:00'
                columns:
                - name: age
                  kind: numeric
                  missing: 0
                  min: 34
                  max: 61
                - name: cough
                  kind: categorical
                  missing: 0
                  outcomes:
                  - 'no'
                  - 'yes'
                - name: diagnosis
                  kind: categorical
                  missing: 0
                  outcomes:
                  - cold
                  - flu
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Describe a dataset's columns
      tags:
      - datasets
      operationId: get_dataset
      x-role: build
    parameters:
    - in: path
      name: dataset
      required: true
      schema:
        type: string
        minLength: 1
    delete:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeletedDataset'
              example:
                id: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                versions:
                - model: flu
                  version: 1
                stopped_jobs: []
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Erase a dataset's rows, and its evaluations' results for each row
      description: Versions built from it go on working. Unfinished jobs that need it fail.
      tags:
      - datasets
      operationId: delete_dataset
      x-role: admin
  /v1/datasets/{dataset}/profile:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Profile'
              example:
                rows: 2
                target: diagnosis
                classes:
                  cold: 1
                  flu: 1
                columns:
                - name: cough
                  kind: categorical
                  missing: 0
                  outcomes:
                  - 'no'
                  - 'yes'
                  counts:
                  - 1
                  - 1
                  by_class:
                    cold:
                      missing: 0
                      counts:
                      - 1
                      - 0
                    flu:
                      missing: 0
                      counts:
                      - 0
                      - 1
                next: null
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '410':
          $ref: '#/components/responses/Error410'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Get each column's histogram or outcome counts, and its gaps, by class
      description: A large table's columns come in several pages.
      tags:
      - datasets
      operationId: profile_dataset
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: target
        description: A column of classes, by which to split the counts.
        schema:
          type: string
          minLength: 1
          maxLength: 500
        required: false
      x-role: build
    parameters:
    - in: path
      name: dataset
      required: true
      schema:
        type: string
        minLength: 1
  /v1/models:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelPage'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: List or search models
      tags:
      - models
      operationId: list_models
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 100
          minimum: 1
          maximum: 1000
        required: false
      - in: query
        name: q
        description: Each word must occur in the model's name, the description or the tags.
        schema:
          type: string
          default: ''
          maxLength: 200
        required: false
      - in: query
        name: tag
        description: '`name`, or `name=value`, exactly. Repeat it to ask for several.'
        schema:
          type: array
          minItems: 0
          maxItems: 10
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: order
        schema:
          type: string
          default: oldest
          enum:
          - oldest
          - newest
        required: false
      x-role: classify
  /v1/models/{model}:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Model'
              example:
                name: triage
                aliases:
                  live: 1
                last_version: 2
                created_at: '2026-03-01T09:30:00.000+00:00'
                description: Sorts new arrivals.
                tags:
                  team: triage
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Get a model and its aliases
      tags:
      - models
      operationId: get_model
      x-role: classify
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
    patch:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Model'
              example:
                name: triage
                aliases:
                  live: 1
                last_version: 2
                created_at: '2026-03-01T09:30:00.000+00:00'
                description: Sorts new arrivals.
                tags:
                  team: triage
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Change a model's description or tags
      tags:
      - models
      operationId: edit_model
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LabelsEdit'
            example:
              description: Sorts new arrivals.
              tags:
                team: triage
      x-role: build
  /v1/versions:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VersionSummaryPage'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: List or search the versions of all models
      tags:
      - versions
      operationId: search_versions
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 100
          minimum: 1
          maximum: 1000
        required: false
      - in: query
        name: q
        description: Each word must occur in the model's name, the description or the tags.
        schema:
          type: string
          default: ''
          maxLength: 200
        required: false
      - in: query
        name: tag
        description: '`name`, or `name=value`, exactly. Repeat it to ask for several.'
        schema:
          type: array
          minItems: 0
          maxItems: 10
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: order
        schema:
          type: string
          default: oldest
          enum:
          - oldest
          - newest
        required: false
      - in: query
        name: method
        description: The name of the method that built it.
        schema:
          type: string
          minLength: 1
          maxLength: 500
        required: false
      - in: query
        name: dataset
        description: The id of the dataset that it was built from.
        schema:
          type: string
          minLength: 1
          maxLength: 500
        required: false
      - in: query
        name: problem_sha256
        description: As in `lineage`.
        schema:
          type: string
          minLength: 1
          maxLength: 500
        required: false
      - in: query
        name: data_sha256
        description: As in `lineage`.
        schema:
          type: string
          minLength: 1
          maxLength: 500
        required: false
      - in: query
        name: report
        description: False leaves the reports out.
        schema:
          type: boolean
          default: true
        required: false
      - in: query
        name: model
        description: Only this model's.
        schema:
          type: string
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
        required: false
      x-role: build
  /v1/models/{model}/versions:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VersionSummaryPage'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: List or search a model's versions
      tags:
      - versions
      operationId: list_versions
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 100
          minimum: 1
          maximum: 1000
        required: false
      - in: query
        name: q
        description: Each word must occur in the model's name, the description or the tags.
        schema:
          type: string
          default: ''
          maxLength: 200
        required: false
      - in: query
        name: tag
        description: '`name`, or `name=value`, exactly. Repeat it to ask for several.'
        schema:
          type: array
          minItems: 0
          maxItems: 10
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: order
        schema:
          type: string
          default: oldest
          enum:
          - oldest
          - newest
        required: false
      - in: query
        name: method
        description: The name of the method that built it.
        schema:
          type: string
          minLength: 1
          maxLength: 500
        required: false
      - in: query
        name: dataset
        description: The id of the dataset that it was built from.
        schema:
          type: string
          minLength: 1
          maxLength: 500
        required: false
      - in: query
        name: problem_sha256
        description: As in `lineage`.
        schema:
          type: string
          minLength: 1
          maxLength: 500
        required: false
      - in: query
        name: data_sha256
        description: As in `lineage`.
        schema:
          type: string
          minLength: 1
          maxLength: 500
        required: false
      - in: query
        name: report
        description: False leaves the reports out.
        schema:
          type: boolean
          default: true
        required: false
      x-role: build
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
  /v1/models/{model}/versions/{version}:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Version'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '410':
          $ref: '#/components/responses/Error410'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Get a version, by number or alias, with its problem and report
      tags:
      - versions
      operationId: get_version
      x-role: classify
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
    - in: path
      name: version
      required: true
      schema:
        type: string
        minLength: 1
    patch:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Version'
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '410':
          $ref: '#/components/responses/Error410'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Change a version's description or tags
      tags:
      - versions
      operationId: edit_version
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LabelsEdit'
            example:
              description: Sorts new arrivals.
              tags:
                team: triage
      x-role: build
    delete:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '204':
          description: No Content
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '409':
          $ref: '#/components/responses/Error409'
        '410':
          $ref: '#/components/responses/Error410'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Delete a version, by number
      description: 'Refused while an alias or an open case holds it. Afterwards it answers 410, and its
        number is

        never reused.'
      tags:
      - versions
      operationId: delete_version
      x-role: admin
  /v1/models/{model}/versions/{version}/diff:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Difference'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '410':
          $ref: '#/components/responses/Error410'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Tell how a version differs from another
      description: In problem, method, data and report, and in what their trees ask and decide.
      tags:
      - versions
      operationId: diff_versions
      parameters:
      - in: query
        name: against
        description: 'The earlier version: a number or an alias.'
        schema:
          type: string
          example: '1'
        required: true
      - in: query
        name: against_model
        description: Its model, if that is another.
        schema:
          type: string
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
        required: false
      x-role: build
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
    - in: path
      name: version
      required: true
      schema:
        type: string
        minLength: 1
  /v1/models/{model}/aliases/{alias}:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alias'
              example:
                model: triage
                alias: live
                version: 1
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Look up the version that an alias points at
      description: It is answered from memory, with the version that classify would use.
      tags:
      - aliases
      operationId: get_alias
      x-role: classify
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
    - in: path
      name: alias
      required: true
      schema:
        type: string
        minLength: 1
    put:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alias'
              example:
                model: triage
                alias: live
                version: 1
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '409':
          $ref: '#/components/responses/Error409'
        '410':
          $ref: '#/components/responses/Error410'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Point an alias at a version
      description: By the time this answers, every process serves the new version.
      tags:
      - aliases
      operationId: set_alias
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AliasRequest'
            example:
              version: 1
      x-role: admin
    delete:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '204':
          description: No Content
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '409':
          $ref: '#/components/responses/Error409'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Delete an alias
      description: Its history stays. Without `live`, classify must name a version.
      tags:
      - aliases
      operationId: delete_alias
      parameters:
      - in: query
        name: if_version
        description: Answer 409 and change nothing, unless the alias points at this version now.
        schema:
          type: integer
          minimum: 1
        required: false
      x-role: admin
  /v1/models/{model}/aliases/{alias}/rollback:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alias'
              example:
                model: triage
                alias: live
                version: 1
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '409':
          $ref: '#/components/responses/Error409'
        '410':
          $ref: '#/components/responses/Error410'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Undo an alias's last move, or its deletion
      description: 'Each call goes one move further back. With `if_version` or an `Idempotency-Key` it
        is safe

        to retry.'
      tags:
      - aliases
      operationId: roll_back_alias
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AliasCondition'
            example:
              if_version: 2
      parameters:
      - in: header
        name: Idempotency-Key
        description: Any text that is new for each request, such as a UUID. A repeat with the same text
          creates nothing, and gets what the first request created. With another body it is 422.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      x-role: admin
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
    - in: path
      name: alias
      required: true
      schema:
        type: string
        minLength: 1
  /v1/models/{model}/aliases/{alias}/history:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AliasMovePage'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: List an alias's moves, newest first, with key and time
      tags:
      - aliases
      operationId: list_alias_history
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 100
          minimum: 1
          maximum: 1000
        required: false
      x-role: build
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
    - in: path
      name: alias
      required: true
      schema:
        type: string
        minLength: 1
  /v1/audit:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuditEntryPage'
              example:
                items:
                - id: 41
                  at: '2027-01-04T09:30:00.000+00:00'
                  key: 0b9e2f74c1d54a6f8e3a7c5d1f20b6e9
                  key_name: bootstrap
                  action: key.revoke
                  model: null
                  details:
                    key: 5d0c6a1f3b7e4c28a9f1e6b2d4c87a30
                    name: ward tablets
                next: null
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: List changes, newest first
      tags:
      - audit
      operationId: list_audit_entries
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 100
          minimum: 1
          maximum: 1000
        required: false
      - in: query
        name: model
        description: Only changes to this model.
        schema:
          type: string
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
        required: false
      - in: query
        name: key
        description: Only those made with the key of this id.
        schema:
          type: string
          minLength: 1
          maxLength: 500
        required: false
      - in: query
        name: action
        description: Only this action, such as `alias.move`.
        schema:
          type: string
          minLength: 1
          maxLength: 500
        required: false
      - in: query
        name: since
        description: From this moment on.
        schema:
          type: string
          format: date-time
        required: false
      - in: query
        name: until
        description: Before this moment.
        schema:
          type: string
          format: date-time
        required: false
      x-role: admin
  /v1/models/{model}/versions/{version}/performance:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VersionPerformance'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '410':
          $ref: '#/components/responses/Error410'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Get a version's real cost and recall, beside what its report promised
      description: Counts the decided cases whose actual class was recorded.
      tags:
      - case-results
      operationId: get_performance
      x-role: build
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
    - in: path
      name: version
      required: true
      schema:
        type: string
        minLength: 1
  /v1/case-datasets:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CaseDataset'
          headers:
            Location:
              description: Where to GET it.
              schema:
                type: string
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '410':
          $ref: '#/components/responses/Error410'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
        '429':
          $ref: '#/components/responses/Error429'
      summary: Make a dataset of the decided cases whose actual class was recorded
      description: 'A feature that was not asked is a gap. The job ends with the dataset''s id, and a
        problem with

        which to build from it: that of `version`, or else of `live`.'
      tags:
      - case-results
      operationId: make_case_dataset
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CaseDatasetRequest'
            example:
              model: triage
      parameters:
      - in: header
        name: Idempotency-Key
        description: Any text that is new for each request, such as a UUID. A repeat with the same text
          creates nothing, and gets what the first request created. With another body it is 422.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      x-role: build
  /v1/case-datasets/{job}:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CaseDataset'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Poll the making of a dataset from cases
      tags:
      - case-results
      operationId: get_case_dataset
      x-role: build
    parameters:
    - in: path
      name: job
      required: true
      schema:
        type: string
        minLength: 1
  /v1/models/{model}/comparisons:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
          headers:
            Location:
              description: Where to GET it.
              schema:
                type: string
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
        '429':
          $ref: '#/components/responses/Error429'
      summary: Start a comparison of methods
      description: Creates the model if it is new. Each method makes a version of its own, and none gets
        an alias.
      tags:
      - comparisons
      operationId: create_comparison
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ComparisonRequest'
            example:
              problem:
                description: 'An invented example: every figure is made up. Not medical advice.'
                classes:
                - name: cold
                  prior: 0.65
                - name: flu
                  prior: 0.25
                - name: pneumonia
                  prior: 0.1
                loss:
                  default: 100
                  entries:
                  - actual: pneumonia
                    decided: cold
                    loss: 800
                  - actual: pneumonia
                    decided: flu
                    loss: 600
                features:
                - name: fever
                  kind: categorical
                  question: "Is the temperature 38 \xB0C or more?"
                  cost: 1
                  outcomes:
                  - 'no'
                  - 'yes'
                  likelihood:
                    cold:
                      'no': 0.9
                      'yes': 0.1
                    flu:
                      'no': 0.1
                      'yes': 0.9
                    pneumonia:
                      'no': 0.1
                      'yes': 0.9
                - name: crackles
                  kind: categorical
                  question: Can crackles be heard in the chest?
                  cost: 6
                  outcomes:
                  - 'no'
                  - 'yes'
                  likelihood:
                    cold:
                      'no': 0.96
                      'yes': 0.04
                    flu:
                      'no': 0.9
                      'yes': 0.1
                    pneumonia:
                      'no': 0.25
                      'yes': 0.75
                - name: swab
                  kind: categorical
                  question: What does the flu swab show?
                  cost: 15
                  outcomes:
                  - negative
                  - positive
                  likelihood:
                    cold:
                      negative: 0.98
                      positive: 0.02
                    flu:
                      negative: 0.15
                      positive: 0.85
                    pneumonia:
                      negative: 0.95
                      positive: 0.05
                - name: x-ray
                  kind: categorical
                  question: What does the chest X-ray show?
                  cost: 45
                  outcomes:
                  - clear
                  - shadow
                  likelihood:
                    cold:
                      clear: 0.99
                      shadow: 0.01
                    flu:
                      clear: 0.97
                      shadow: 0.03
                    pneumonia:
                      clear: 0.05
                      shadow: 0.95
              time_limit: 10
      parameters:
      - in: header
        name: Idempotency-Key
        description: Any text that is new for each request, such as a UUID. A repeat with the same text
          creates nothing, and gets what the first request created. With another body it is 422.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      x-role: build
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
  /v1/comparisons:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ComparisonPage'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: List comparisons, newest first
      tags:
      - comparisons
      operationId: list_comparisons
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 100
          minimum: 1
          maximum: 1000
        required: false
      - in: query
        name: model
        description: Only this model's.
        schema:
          type: string
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
        required: false
      x-role: build
  /v1/comparisons/{comparison}:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Poll a comparison
      tags:
      - comparisons
      operationId: get_comparison
      x-role: build
    parameters:
    - in: path
      name: comparison
      required: true
      schema:
        type: string
        minLength: 1
  /v1/comparisons/{comparison}/cancel:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '409':
          $ref: '#/components/responses/Error409'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Cancel a comparison
      description: Safe to repeat. The versions of the builds that have already succeeded stay.
      tags:
      - comparisons
      operationId: cancel_comparison
      x-role: build
    parameters:
    - in: path
      name: comparison
      required: true
      schema:
        type: string
        minLength: 1
  /v1/models/{model}/versions/{version}/evaluations:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
              example:
                id: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                status: queued
                error: null
                progress:
                  stage: queued
                  fraction: 0.0
                  best_cost: null
                  lower_bound: null
                attempts: 0
                created_at: '2026-03-01T09:30:00.000+00:00'
                started_at: null
                finished_at: null
                dataset: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                target: diagnosis
                model: flu
                version: 1
                against: null
                weight: null
                result: null
          headers:
            Location:
              description: Where to GET it.
              schema:
                type: string
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '410':
          $ref: '#/components/responses/Error410'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
        '429':
          $ref: '#/components/responses/Error429'
      summary: Start an evaluation
      description: Bills every row of a dataset as classify would serve it. An alias is read now, and
        only once.
      tags:
      - evaluations
      operationId: create_evaluation
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EvaluationRequest'
            example:
              dataset: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
              target: diagnosis
      parameters:
      - in: header
        name: Idempotency-Key
        description: Any text that is new for each request, such as a UUID. A repeat with the same text
          creates nothing, and gets what the first request created. With another body it is 422.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      x-role: build
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
    - in: path
      name: version
      required: true
      schema:
        type: string
        minLength: 1
  /v1/evaluations:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EvaluationSummaryPage'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: List evaluations, newest first
      tags:
      - evaluations
      operationId: list_evaluations
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 100
          minimum: 1
          maximum: 1000
        required: false
      - in: query
        name: model
        description: Only this model's.
        schema:
          type: string
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
        required: false
      - in: query
        name: status
        schema:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
        required: false
      x-role: build
  /v1/evaluations/{evaluation}:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
              example:
                id: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                status: succeeded
                error: null
                progress:
                  stage: done
                  fraction: 1.0
                  best_cost: null
                  lower_bound: null
                attempts: 1
                created_at: '2026-03-01T09:30:00.000+00:00'
                started_at: '2026-03-01T09:30:00.000+00:00'
                finished_at: '2026-03-01T09:30:00.000+00:00'
                dataset: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                target: diagnosis
                model: flu
                version: 1
                against: null
                weight: null
                result:
                  rows: 200
                  total: 11.0
                  measurement: 1.0
                  loss: 10.0
                  interval:
                  - 6.8
                  - 15.2
                  measurement_interval:
                  - 1.0
                  - 1.0
                  loss_interval:
                  - 5.8
                  - 14.2
                  confusion:
                    cold:
                      cold: 95
                      flu: 5
                    flu:
                      cold: 15
                      flu: 85
                  recall:
                    cold: 0.95
                    flu: 0.85
                  asked:
                    age: 0.0
                    cough: 1.0
                  tests_per_case: 1.0
                  against: null
                  difference: null
                  notes: []
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Poll an evaluation, and get its result
      tags:
      - evaluations
      operationId: get_evaluation
      x-role: build
    parameters:
    - in: path
      name: evaluation
      required: true
      schema:
        type: string
        minLength: 1
  /v1/evaluations/{evaluation}/rows:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            text/csv:
              schema:
                type: string
              example: "row,actual,decision,asked,measurement,loss,total\r\n1,flu,flu,\"[\"\"cough\"\"\
                ]\",1,0,1\r\n"
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '409':
          $ref: '#/components/responses/Error409'
        '410':
          $ref: '#/components/responses/Error410'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Download the decision, the features asked and the bill of each row
      description: Only for the key that sent the dataset, or an admin's.
      tags:
      - evaluations
      operationId: get_evaluation_rows
      x-role: build
    parameters:
    - in: path
      name: evaluation
      required: true
      schema:
        type: string
        minLength: 1
  /v1/evaluations/{evaluation}/cancel:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
              example:
                id: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                status: succeeded
                error: null
                progress:
                  stage: done
                  fraction: 1.0
                  best_cost: null
                  lower_bound: null
                attempts: 1
                created_at: '2026-03-01T09:30:00.000+00:00'
                started_at: '2026-03-01T09:30:00.000+00:00'
                finished_at: '2026-03-01T09:30:00.000+00:00'
                dataset: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                target: diagnosis
                model: flu
                version: 1
                against: null
                weight: null
                result:
                  rows: 200
                  total: 11.0
                  measurement: 1.0
                  loss: 10.0
                  interval:
                  - 6.8
                  - 15.2
                  measurement_interval:
                  - 1.0
                  - 1.0
                  loss_interval:
                  - 5.8
                  - 14.2
                  confusion:
                    cold:
                      cold: 95
                      flu: 5
                    flu:
                      cold: 15
                      flu: 85
                  recall:
                    cold: 0.95
                    flu: 0.85
                  asked:
                    age: 0.0
                    cough: 1.0
                  tests_per_case: 1.0
                  against: null
                  difference: null
                  notes: []
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '409':
          $ref: '#/components/responses/Error409'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Cancel an evaluation
      tags:
      - evaluations
      operationId: cancel_evaluation
      x-role: build
    parameters:
    - in: path
      name: evaluation
      required: true
      schema:
        type: string
        minLength: 1
  /v1/models/{model}/versions/{version}/tree:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tree'
            text/vnd.graphviz:
              schema:
                type: string
            image/svg+xml:
              schema:
                type: string
            text/plain:
              schema:
                type: string
            text/csv:
              schema:
                type: string
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '410':
          $ref: '#/components/responses/Error410'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Export a version's policy as a tree
      description: 'A tree past its format''s limit is refused with `export_too_large`. Take it in parts,
        with

        `depth` and `node`. Without `depth`, a key or a table of a policy that is too large to unroll

        is refused with `not_a_tree`.'
      tags:
      - exports
      operationId: get_tree
      parameters:
      - in: query
        name: format
        description: '`key` is a numbered identification key, `table` a decision table as CSV, and `diagram`
          an SVG with identical subtrees merged.'
        schema:
          type: string
          default: json
          enum:
          - json
          - dot
          - svg
          - mermaid
          - key
          - table
          - diagram
        required: false
      - in: query
        name: depth
        description: How many questions to show on each path. The rest is marked as cut.
        schema:
          type: integer
          minimum: 1
        required: false
      - in: query
        name: node
        description: The id of the node to start from, as a cut names it.
        schema:
          type: integer
          default: 0
          minimum: 0
        required: false
      x-role: build
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
    - in: path
      name: version
      required: true
      schema:
        type: string
        minLength: 1
  /fhir/metadata:
    get:
      responses:
        default:
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '200':
          description: OK
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '401':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '403':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '422':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
      summary: Get the CapabilityStatement
      tags:
      - fhir
      operationId: get_fhir_capabilities
      x-role: classify
  /fhir/Questionnaire/{model}:
    get:
      responses:
        default:
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '200':
          description: OK
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '401':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '403':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '404':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '422':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
      summary: Describe a model's live version as an adaptive Questionnaire
      tags:
      - fhir
      operationId: get_questionnaire
      x-role: classify
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
  /fhir/Questionnaire/$next-question:
    post:
      responses:
        default:
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '200':
          description: OK
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '400':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '401':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '403':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '404':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '410':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '413':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '422':
          description: An OperationOutcome that names the cause.
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
      summary: Add the next question, or the decision, to a QuestionnaireResponse
      description: 'Send it bare or in Parameters. Its contained Questionnaire names the model in `derivedFrom`.

        The reply is bare, and pins the version there. Nothing is stored.'
      tags:
      - fhir
      operationId: get_next_question
      requestBody:
        required: true
        content:
          application/fhir+json:
            schema:
              $ref: '#/components/schemas/FhirResource'
            example:
              resourceType: QuestionnaireResponse
              status: in-progress
              questionnaire: '#q'
              contained:
              - resourceType: Questionnaire
                id: q
                status: active
                derivedFrom:
                - http://127.0.0.1:8000/fhir/Questionnaire/triage
      x-role: classify
  /healthz:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
              example:
                status: ok
      summary: Whether the process answers
      tags:
      - health
      operationId: check_alive
      security: []
  /readyz:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
              example:
                status: ok
      summary: Whether requests can be served, which needs the database
      tags:
      - health
      operationId: check_ready
      security: []
  /v1/jobs/{job}:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
              example:
                id: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                status: queued
                error: null
                progress:
                  stage: queued
                  fraction: 0.0
                  best_cost: null
                  lower_bound: null
                attempts: 0
                created_at: '2026-03-01T09:30:00.000+00:00'
                started_at: null
                finished_at: null
                kind: upload
                dataset: null
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Poll a job
      tags:
      - jobs
      operationId: get_job
      x-role: build
    parameters:
    - in: path
      name: job
      required: true
      schema:
        type: string
        minLength: 1
  /v1/jobs/{job}/cancel:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
              example:
                id: 5f0c1d7e9a2b4c68b3e1f4a7d2c90e55
                status: queued
                error: null
                progress:
                  stage: queued
                  fraction: 0.0
                  best_cost: null
                  lower_bound: null
                attempts: 0
                created_at: '2026-03-01T09:30:00.000+00:00'
                started_at: null
                finished_at: null
                kind: upload
                dataset: null
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '409':
          $ref: '#/components/responses/Error409'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Cancel a job
      tags:
      - jobs
      operationId: cancel_job
      x-role: build
    parameters:
    - in: path
      name: job
      required: true
      schema:
        type: string
        minLength: 1
  /v1/keys:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewKey'
              example:
                name: ward tablets
                role: classify
                models:
                - triage
                id: 5d0c6a1f3b7e4c28a9f1e6b2d4c87a30
                in_force: true
                created_at: '2027-01-04T09:30:00.000+00:00'
                expires_at: null
                revoked_at: null
                secret: ask_...
          headers:
            Location:
              description: Where to GET it.
              schema:
                type: string
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Create a key
      description: 'Keep the `secret`: only its hash is stored. A key that is held to models can create
        only keys

        that are held to some of them.'
      tags:
      - keys
      operationId: create_key
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/KeyRequest'
            example:
              name: ward tablets
              role: classify
              models:
              - triage
      x-role: admin
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/KeyPage'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: List keys, oldest first
      tags:
      - keys
      operationId: list_keys
      parameters:
      - in: query
        name: cursor
        description: The `next` of the page before.
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 100
          minimum: 1
          maximum: 1000
        required: false
      - in: query
        name: in_force
        description: Only those that work, or only those that do not.
        schema:
          type: boolean
        required: false
      x-role: admin
  /v1/keys/current:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Key'
              example:
                name: ward tablets
                role: classify
                models:
                - triage
                id: 5d0c6a1f3b7e4c28a9f1e6b2d4c87a30
                in_force: true
                created_at: '2027-01-04T09:30:00.000+00:00'
                expires_at: null
                revoked_at: null
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Describe the key that this request is sent with
      tags:
      - keys
      operationId: get_current_key
      x-role: classify
    delete:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '204':
          description: No Content
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '422':
          $ref: '#/components/responses/Error422'
      summary: 'Sign out: revoke the key that this request is sent with'
      description: Only for a key that expires. A lasting one may be shared, so an admin revokes it, by
        its id.
      tags:
      - keys
      operationId: revoke_current_key
      x-role: classify
  /v1/keys/{key}:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Key'
              example:
                name: ward tablets
                role: classify
                models:
                - triage
                id: 5d0c6a1f3b7e4c28a9f1e6b2d4c87a30
                in_force: true
                created_at: '2027-01-04T09:30:00.000+00:00'
                expires_at: null
                revoked_at: null
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Describe a key, by its id
      tags:
      - keys
      operationId: get_key
      x-role: admin
    parameters:
    - in: path
      name: key
      required: true
      schema:
        type: string
        minLength: 1
    delete:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '204':
          description: No Content
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '409':
          $ref: '#/components/responses/Error409'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Revoke a key, by its id
      description: 'By the time this answers, every process refuses it. Safe to repeat. Refused for the
        last admin

        key that is for every model and never expires.'
      tags:
      - keys
      operationId: revoke_key
      x-role: admin
  /v1/metrics:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            text/plain:
              schema:
                type: string
              example: 'asknext_requests_total{operation="classify_case",status="200"} 1042.0

                '
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Get the metrics in Prometheus's text format
      description: Requests are counted for all processes of this server, and jobs for the whole database.
      tags:
      - metrics
      operationId: get_metrics
      x-role: classify
  /sign-in:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewKey'
              example:
                name: console sign-in
                role: admin
                models: null
                id: 5d0c6a1f3b7e4c28a9f1e6b2d4c87a30
                in_force: true
                created_at: '2027-01-04T09:30:00.000+00:00'
                expires_at: '2027-01-04T21:30:00.000+00:00'
                revoked_at: null
                secret: ask_...
        '400':
          $ref: '#/components/responses/Error400'
        '413':
          $ref: '#/components/responses/Error413'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Trade a sign-in link's code for a key that expires
      description: A code works once. One that is unknown, used or too old is refused with `code_not_valid`.
      tags:
      - sign-in
      operationId: sign_in
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SignIn'
            example:
              code: kq3X...
  /v1/models/{model}/versions/{version}/export:
    get:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '200':
          description: OK
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '404':
          $ref: '#/components/responses/Error404'
        '410':
          $ref: '#/components/responses/Error410'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Export a version as one zip file
      description: A dataset's version holds data derived from its training rows. Guard the file like
        the dataset.
      tags:
      - transfers
      operationId: export_version_file
      x-role: admin
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
    - in: path
      name: version
      required: true
      schema:
        type: string
        minLength: 1
  /v1/models/{model}/imports:
    post:
      responses:
        default:
          $ref: '#/components/responses/OtherError'
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Version'
          headers:
            Location:
              description: Where to GET it.
              schema:
                type: string
        '400':
          $ref: '#/components/responses/Error400'
        '401':
          $ref: '#/components/responses/Error401'
        '403':
          $ref: '#/components/responses/Error403'
        '410':
          $ref: '#/components/responses/Error410'
        '413':
          $ref: '#/components/responses/Error413'
        '414':
          $ref: '#/components/responses/Error414'
        '422':
          $ref: '#/components/responses/Error422'
      summary: Import an exported version
      description: 'Send the file as the body. It is checked in full, and becomes the model''s next version.
        Creates

        the model if it is new.'
      tags:
      - transfers
      operationId: import_version_file
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      parameters:
      - in: query
        name: alias
        description: Moved to the new version.
        schema:
          type: string
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
        required: false
      - in: header
        name: Idempotency-Key
        description: Any text that is new for each request, such as a UUID. A repeat with the same text
          creates nothing, and gets what the first request created. With another body it is 422.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      x-role: admin
    parameters:
    - in: path
      name: model
      required: true
      schema:
        type: string
        minLength: 1
tags:
- name: classify
  description: Ask for one feature at a time, then decide.
- name: cases
  description: The conversation of classify, stored, with its history and its bill.
- name: builds
  description: Turn a problem into a new version of a model, in the background.
- name: datasets
  description: Labelled rows to build from, or to evaluate on.
- name: models
  description: The registry. A model has numbered versions, and aliases for them.
- name: versions
  description: Numbered from 1. A version's problem and policy never change.
- name: aliases
  description: Names that point at a version. Classify uses `live` by default.
- name: audit
  description: Who changed what, and when. A case's steps are in its own events.
- name: case-results
  description: Judge a version by its cases, and learn from them.
- name: comparisons
  description: Build one problem with several methods, side by side.
- name: evaluations
  description: What a version costs on a dataset's rows, or against another.
- name: exports
  description: A version's tree, to read, draw or print.
- name: fhir
  description: HL7 FHIR R4 adaptive forms, as Structured Data Capture defines them.
- name: health
  description: Probes. They need no key.
- name: jobs
  description: Background work, such as reading a large upload.
- name: keys
  description: Who may call, in what role, and for which models.
- name: metrics
  description: For Prometheus.
- name: sign-in
  description: For the link that `serve` prints.
- name: transfers
  description: Carry a version to another installation, as one file.
openapi: 3.1.0
components:
  schemas:
    Error:
      type: object
      properties:
        code:
          type: integer
          description: Error code
        status:
          type: string
          description: Error name
        message:
          type: string
          description: Error message
        errors:
          type: object
          description: Errors
          additionalProperties: {}
      additionalProperties: false
    PaginationMetadata:
      type: object
      properties:
        total:
          type: integer
          description: Total number of items.
        total_pages:
          type: integer
          description: Total number of pages.
        first_page:
          type: integer
          description: First available page number.
        last_page:
          type: integer
          description: Last available page number.
        page:
          type: integer
          description: Current page number.
        previous_page:
          type: integer
          description: Previous page number.
        next_page:
          type: integer
          description: Next page number.
      additionalProperties: false
    Fault:
      type: object
      properties:
        pointer:
          type: string
          description: An RFC 6901 pointer into the request.
        detail:
          type: string
      required:
      - detail
      - pointer
      additionalProperties: false
    ProblemDetails:
      type: object
      properties:
        code:
          type: string
          description: 'Stable: programs may test it.'
        detail:
          type: string
          description: The cause, and what to do.
        errors:
          type: array
          items:
            $ref: '#/components/schemas/Fault'
        type:
          type: string
        title:
          type: string
        status:
          type: integer
      required:
      - code
      - detail
      - errors
      - status
      - title
      - type
      additionalProperties: false
    ClassifyRequest:
      type: object
      properties:
        version:
          default: live
          description: A version number or an alias.
          example: live
          oneOf:
          - type: integer
            minimum: 1
          - type: string
        answers:
          type: object
          description: All that is known, by feature. Null means not known yet.
          example:
            rash: 'yes'
          additionalProperties: {}
        unavailable:
          type: array
          minItems: 0
          maxItems: 10000
          description: Features that cannot be measured.
          example: []
          items:
            type: string
        costs:
          type: object
          description: A feature's own cost here, in place of `cost` and `cost_after`.
          example: {}
          additionalProperties:
            type: number
            minimum: 0.0
            maximum: 1000000000000000.0
        priors:
          type: object
          description: Each class's prevalence here. They must sum to 1.
          example: {}
          additionalProperties:
            type: number
            minimum: 0.0
            maximum: 1000000000000000.0
        budget:
          type: number
          minimum: 0.0
          maximum: 1000000000000000.0
          description: The most that may still be spent, whatever the outcomes.
        explain:
          type: boolean
          description: Adds `explanation` to the reply.
          example: false
        follow:
          type: string
          enum:
          - tree
          description: '`tree` follows the stored policy strictly, and never plans afresh.'
      additionalProperties: false
    Ask:
      type: object
      properties:
        feature:
          type: string
          description: What to measure next.
          example: crp
        kind:
          type: string
          enum:
          - categorical
          - numeric
        cost:
          type: number
          description: Its price now, before any outcome cost.
          example: 7.1
        outcomes:
          type: array
          description: The answers that a categorical feature takes.
          items:
            type: string
        outcome_costs:
          type: object
          description: What some outcomes cost extra.
          additionalProperties:
            type: number
        question:
          type: string
        description:
          type: string
        unit:
          type: string
          description: Of a number.
          example: mg/l
        min:
          type: number
        max:
          type: number
        code:
          type: object
          additionalProperties:
            type: string
      required:
      - cost
      - feature
      - kind
      additionalProperties: false
    Caution:
      type: object
      properties:
        code:
          type: string
          enum:
          - outside_training_range
          - floor_out_of_reach
        detail:
          type: string
          description: For people.
        feature:
          type: string
          description: The number that is unusual.
        class:
          type: string
          description: The class whose floor is not met.
      required:
      - code
      - detail
      additionalProperties: false
    Alternative:
      type: object
      properties:
        feature:
          type: string
        cost:
          type: number
          description: Its price now.
          example: 7.1
        expected_cost:
          type: number
          description: Prices and loss from here on, if it is asked next.
          example: 21.4
      required:
      - cost
      - expected_cost
      - feature
      additionalProperties: false
    Weight:
      type: object
      properties:
        feature:
          type: string
        weight:
          type: number
          description: 'What the answer adds to the natural log odds of `leading_class`: negative if it
            speaks against it, and at most 20 either way.'
          example: 1.9
      required:
      - feature
      - weight
      additionalProperties: false
    Explanation:
      type: object
      properties:
        stop_cost:
          type: number
          description: The expected loss of deciding now.
          example: 36
        expected_cost:
          type: number
          description: Prices and loss still to come.
          example: 21.4
        basis:
          type: string
          enum:
          - policy
          - planner
          description: Whether `expected_cost` is the stored policy's, or of the best way on.
        alternatives:
          type: array
          description: The feature that is asked, if any, and then the best few others.
          items:
            $ref: '#/components/schemas/Alternative'
        leading_class:
          type: string
          description: The likeliest class.
          example: sick
        evidence:
          type: array
          description: The weightiest first.
          items:
            $ref: '#/components/schemas/Weight'
        training_rows:
          type:
          - integer
          - 'null'
          description: How many rows stand behind this step. Null for a definition.
      required:
      - alternatives
      - basis
      - evidence
      - expected_cost
      - leading_class
      - stop_cost
      - training_rows
      additionalProperties: false
    ClassifyReply:
      type: object
      properties:
        model:
          type: string
          description: The model's name.
          example: triage
        version:
          type: integer
          description: Send it back to stay on this version.
          example: 3
        status:
          type: string
          enum:
          - ask
          - decided
        ask:
          anyOf:
          - $ref: '#/components/schemas/Ask'
          - type: 'null'
        decision:
          type:
          - string
          - 'null'
        reason:
          type:
          - string
          - 'null'
          enum:
          - not_worth_measuring
          - nothing_left
          - budget
          - unavailable
          - unseen_branch
          - rejected
          - null
          description: Why it stopped. Null while it asks.
        provisional:
          type: string
          description: The best decision if you had to stop now.
        probabilities:
          type: object
          description: By class.
          example:
            well: 0.36
            sick: 0.64
          additionalProperties:
            type: number
        plan:
          type: string
          enum:
          - tree
          - replanned
          description: '`replanned`: the step was worked out afresh from all the evidence.'
        unused:
          type: array
          description: 'With `follow`: the answers that it did not use.'
          items:
            type: string
        warnings:
          type: array
          description: Left out when there are none.
          items:
            $ref: '#/components/schemas/Caution'
        explanation:
          description: Only with `explain`.
          $ref: '#/components/schemas/Explanation'
      required:
      - ask
      - decision
      - model
      - plan
      - probabilities
      - provisional
      - reason
      - status
      - version
      additionalProperties: false
    CaseRequest:
      type: object
      properties:
        version:
          default: live
          description: A version number or an alias.
          example: live
          oneOf:
          - type: integer
            minimum: 1
          - type: string
        answers:
          type: object
          description: All that is known, by feature. Null means not known yet.
          example:
            rash: 'yes'
          additionalProperties: {}
        unavailable:
          type: array
          minItems: 0
          maxItems: 10000
          description: Features that cannot be measured.
          example: []
          items:
            type: string
        costs:
          type: object
          description: A feature's own cost here, in place of `cost` and `cost_after`.
          example: {}
          additionalProperties:
            type: number
            minimum: 0.0
            maximum: 1000000000000000.0
        priors:
          type: object
          description: Each class's prevalence here. They must sum to 1.
          example: {}
          additionalProperties:
            type: number
            minimum: 0.0
            maximum: 1000000000000000.0
        budget:
          type: number
          minimum: 0.0
          maximum: 1000000000000000.0
          description: The most that the whole case may spend.
        explain:
          type: boolean
          description: Adds `explanation` to the reply.
          example: false
        follow:
          type: string
          enum:
          - tree
          description: '`tree` follows the stored policy strictly, and never plans afresh.'
        model:
          type: string
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
          description: The model's name.
          example: triage
        reference:
          type:
          - string
          - 'null'
          minLength: 1
          maxLength: 500
          description: Your own name for it, to find it by.
          example: visit-1042
      required:
      - model
      additionalProperties: false
    Case:
      type: object
      properties:
        model:
          type: string
          description: The model's name.
          example: triage
        version:
          type: integer
          description: The version that it began with.
          example: 1
        status:
          type: string
          enum:
          - ask
          - decided
        ask:
          anyOf:
          - $ref: '#/components/schemas/Ask'
          - type: 'null'
        decision:
          type:
          - string
          - 'null'
        reason:
          type:
          - string
          - 'null'
          enum:
          - not_worth_measuring
          - nothing_left
          - budget
          - unavailable
          - unseen_branch
          - rejected
          - null
          description: Why it stopped. Null while it asks.
        provisional:
          type: string
          description: The best decision if you had to stop now.
        probabilities:
          type: object
          description: By class.
          example:
            well: 0.36
            sick: 0.64
          additionalProperties:
            type: number
        plan:
          type: string
          enum:
          - tree
          - replanned
          description: '`replanned`: the step was worked out afresh from all the evidence.'
        unused:
          type: array
          description: 'With `follow`: the answers that it did not use.'
          items:
            type: string
        warnings:
          type: array
          description: Left out when there are none.
          items:
            $ref: '#/components/schemas/Caution'
        explanation:
          description: Only with `explain`.
          $ref: '#/components/schemas/Explanation'
        id:
          type: string
        reference:
          type:
          - string
          - 'null'
        actual:
          type:
          - string
          - 'null'
          description: The actual class, if recorded.
        spent:
          type: number
          description: On what was asked for and then answered.
          example: 7
        revision:
          type: integer
          description: How many events it has.
          example: 4
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
        answers:
          type: object
          description: All that is known.
          additionalProperties: {}
        unavailable:
          type: array
          items:
            type: string
        budget:
          type:
          - number
          - 'null'
          description: Its total, `spent` included.
      required:
      - actual
      - answers
      - ask
      - budget
      - created_at
      - decision
      - id
      - model
      - plan
      - probabilities
      - provisional
      - reason
      - reference
      - revision
      - spent
      - status
      - unavailable
      - updated_at
      - version
      additionalProperties: false
    CaseSummary:
      type: object
      properties:
        id:
          type: string
        model:
          type: string
          description: The model's name.
          example: triage
        version:
          type: integer
          description: The version that it began with.
          example: 1
        reference:
          type:
          - string
          - 'null'
        status:
          type: string
          enum:
          - ask
          - decided
        decision:
          type:
          - string
          - 'null'
        actual:
          type:
          - string
          - 'null'
          description: The actual class, if recorded.
        spent:
          type: number
          description: On what was asked for and then answered.
          example: 7
        revision:
          type: integer
          description: How many events it has.
          example: 4
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
      required:
      - actual
      - created_at
      - decision
      - id
      - model
      - reference
      - revision
      - spent
      - status
      - updated_at
      - version
      additionalProperties: false
    CaseSummaryPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/CaseSummary'
        next:
          type:
          - string
          - 'null'
          description: The next page's `cursor`, or null.
      required:
      - items
      - next
      additionalProperties: false
    CaseUpdate:
      type: object
      properties:
        answers:
          type: object
          description: 'Merged: a new value corrects, and null retracts.'
          example:
            fever: 'yes'
          additionalProperties: {}
        unavailable:
          type: array
          minItems: 0
          maxItems: 10000
          description: Added to those that cannot be measured.
          items:
            type: string
        available:
          type: array
          minItems: 0
          maxItems: 10000
          description: Taken off those that cannot be measured.
          items:
            type: string
        explain:
          type: boolean
          description: Adds the reasons for the step to this reply.
        if_revision:
          type: integer
          minimum: 1
          description: Refuse a change with 409 unless this is still the case's `revision`.
      additionalProperties: false
    CaseEvent:
      type: object
      properties:
        number:
          type: integer
          description: From 1, in the order in which they happened.
        type:
          type: string
          enum:
          - opened
          - asked
          - answered
          - corrected
          - retracted
          - unavailable
          - available
          - decided
          - actual
        at:
          type: string
          format: date-time
        key:
          type: string
          description: The id of the key that made the request.
        options:
          type: object
          description: '`opened`: the classify fields that hold throughout.'
          additionalProperties: {}
        feature:
          type: string
        value:
          description: The answer, or the actual class.
        previous:
          description: The value that it replaced.
        cost:
          type: number
          description: '`asked`: the price quoted. An answer: the change in `spent`.'
        volunteered:
          type: boolean
          description: It had not been asked for, so it was not billed.
        over_budget:
          type: number
          description: How far this took `spent` past the budget.
        decision:
          type: string
        reason:
          type: string
      required:
      - at
      - key
      - number
      - type
      additionalProperties: false
    CaseEventPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/CaseEvent'
        next:
          type:
          - string
          - 'null'
          description: The next page's `cursor`, or null.
      required:
      - items
      - next
      additionalProperties: false
    Actual:
      type: object
      properties:
        class:
          type:
          - string
          - 'null'
          description: The class that it turned out to be. Null takes that back.
          example: flu
      required:
      - class
      additionalProperties: false
    Class:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 500
          description: Also the name of the decision for it.
          example: sick
        prior:
          type: number
          minimum: 0.0
          maximum: 1000000000000000.0
          description: Its share of all cases. A definition needs it; with a dataset it reweights the
            rows.
          example: 0.2
        description:
          type: string
          maxLength: 10000
          description: For people.
      required:
      - name
      additionalProperties: false
    ExtraDecision:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 500
          description: Differs from every class's name.
          example: refer
        loss:
          type: number
          minimum: 0.0
          maximum: 1000000000000000.0
          description: Its loss under every class, unless `loss.entries` says otherwise.
          example: 30
        description:
          type: string
          maxLength: 10000
          description: For people.
      required:
      - loss
      - name
      additionalProperties: false
    LossEntry:
      type: object
      properties:
        actual:
          type: string
          minLength: 1
          maxLength: 500
          description: A class.
          example: sick
        decided:
          type: string
          minLength: 1
          maxLength: 500
          description: A class or an extra decision.
          example: well
        loss:
          type: number
          minimum: 0.0
          maximum: 1000000000000000.0
          description: The loss of that decision under that class.
          example: 900
      required:
      - actual
      - decided
      - loss
      additionalProperties: false
    Loss:
      type: object
      properties:
        default:
          type: number
          minimum: 0.0
          maximum: 1000000000000000.0
          description: The loss of deciding a wrong class. The right one loses 0.
          example: 100
        entries:
          type: array
          minItems: 0
          maxItems: 250000
          description: Each overrides the loss of one decision under one class.
          items:
            $ref: '#/components/schemas/LossEntry'
      required:
      - default
      additionalProperties: false
    Group:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 500
          description: What features list in `groups`.
          example: blood draw
        cost:
          type: number
          minimum: 0.0
          maximum: 1000000000000000.0
          description: Paid once per case, with the first feature of the group.
          example: 2.1
        description:
          type: string
          maxLength: 10000
          description: For people.
      required:
      - cost
      - name
      additionalProperties: false
    Code:
      type: object
      properties:
        system:
          type: string
          minLength: 1
          maxLength: 500
          description: The terminology.
          example: http://loinc.org
        code:
          type: string
          minLength: 1
          maxLength: 500
          description: The feature's code in it.
          example: 1988-5
      required:
      - code
      - system
      additionalProperties: false
    Feature:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 500
          description: With a dataset, the name of a column.
          example: rash
        kind:
          type: string
          enum:
          - categorical
          - numeric
          description: Inferred from the likelihood or the column when left out.
        cost:
          type: number
          minimum: 0.0
          maximum: 1000000000000000.0
          description: Its own price, in the unit of the losses. Paid once per case.
          example: 1
        outcomes:
          type: array
          minItems: 1
          maxItems: 1000
          description: A categorical feature's answers. Inferred when left out.
          example:
          - 'no'
          - 'yes'
          items:
            type: string
            minLength: 1
            maxLength: 500
        groups:
          type: array
          minItems: 0
          maxItems: 2000
          description: Each adds its cost to the price, unless it is already paid.
          items:
            type: string
            minLength: 1
            maxLength: 500
        cost_after:
          type: object
          description: Replaces `cost` once the named feature is known. The lowest applies.
          additionalProperties:
            type: number
            minimum: 0.0
            maximum: 1000000000000000.0
        outcome_costs:
          type: object
          description: A further cost when the result is that outcome.
          additionalProperties:
            type: number
            minimum: 0.0
            maximum: 1000000000000000.0
        requires:
          type: array
          minItems: 0
          maxItems: 2000
          description: Features that must be known first.
          items:
            type: string
            minLength: 1
            maxLength: 500
        parents:
          type: array
          minItems: 0
          maxItems: 20
          description: 'Definitions only: categorical features that the likelihood depends on.'
          items:
            type: string
            minLength: 1
            maxLength: 500
        likelihood:
          type: object
          description: 'Definitions only: how the feature is distributed in each class.'
          additionalProperties:
            oneOf:
            - title: Probabilities
              description: By outcome, summing to within 0.01 of 1. An outcome left out has 0.
              type: object
              additionalProperties:
                type: number
                minimum: 0
            - description: 'With `parents`: a row for every combination of their outcomes.'
              type: array
              items:
                title: LikelihoodRow
                type: object
                properties:
                  given:
                    description: One outcome of each parent, in the order of `parents`.
                    type: array
                    items:
                      type: string
                  probabilities:
                    title: Probabilities
                    description: By outcome, summing to within 0.01 of 1. An outcome left out has 0.
                    type: object
                    additionalProperties:
                      type: number
                      minimum: 0
                required:
                - given
                - probabilities
                additionalProperties: false
            - title: Normal
              type: object
              properties:
                distribution:
                  type: string
                  enum:
                  - normal
                mean:
                  type: number
                  description: The mean.
                sd:
                  type: number
                  description: The standard deviation.
              required:
              - distribution
              - mean
              - sd
              additionalProperties: false
            - title: Lognormal
              type: object
              properties:
                distribution:
                  type: string
                  enum:
                  - lognormal
                log_mean:
                  type: number
                  description: The mean of the natural logarithm.
                log_sd:
                  type: number
                  description: The standard deviation of that logarithm.
              required:
              - distribution
              - log_mean
              - log_sd
              additionalProperties: false
            - title: Uniform
              type: object
              properties:
                distribution:
                  type: string
                  enum:
                  - uniform
                low:
                  type: number
                  description: The least value.
                high:
                  type: number
                  description: The greatest value, above `low`.
              required:
              - distribution
              - low
              - high
              additionalProperties: false
          example:
            well:
              'no': 0.9
              'yes': 0.1
            sick:
              'no': 0.3
              'yes': 0.7
        missing_outcome:
          type: string
          minLength: 1
          maxLength: 500
          description: 'Datasets only: the outcome that an empty cell means.'
        description:
          type: string
          maxLength: 10000
          description: For people.
        question:
          type: string
          maxLength: 10000
          description: How to ask for it.
          example: Is there a rash?
        unit:
          type: string
          maxLength: 10000
          description: The unit of a number.
        min:
          type: number
          description: The least answer that a numeric feature accepts.
        max:
          type: number
          description: The greatest answer that a numeric feature accepts.
        code:
          description: Its code in a terminology.
          $ref: '#/components/schemas/Code'
      required:
      - cost
      - name
      additionalProperties: false
    Correlation:
      type: object
      properties:
        features:
          type: array
          minItems: 2
          maxItems: 200
          description: Normal features. Each pair among them gets the correlation.
          example:
          - a
          - b
          items:
            type: string
            minLength: 1
            maxLength: 500
        by_class:
          type: object
          description: The correlation in each class; 0 in those left out.
          example:
            sick: 0.6
          additionalProperties:
            type: number
            minimum: -1.0
            maximum: 1.0
      required:
      - by_class
      - features
      additionalProperties: false
    TableRow:
      type: object
      properties:
        row:
          type: integer
          minimum: 1
          maximum: 2147483647
          description: Its number in the file, for messages. By default its place, from 1.
          example: 3
        class:
          type: string
          minLength: 1
          maxLength: 500
          description: Its class, or its rule's action.
          example: leak
        cells:
          type: object
          description: By feature, as written. Any, if left out.
          example:
            volts: '> 3 and <= 7'
          additionalProperties:
            type: string
        weight:
          type: number
          minimum: 1.0e-100
          maximum: 1000000000000000.0
          description: How often it occurs, relative to the other rows.
          example: 0.2
        else:
          type: boolean
          description: It stands for every case that no other row covers.
      required:
      - class
      additionalProperties: false
    Problem:
      type: object
      properties:
        description:
          type: string
          maxLength: 10000
          description: For people.
        classes:
          type: array
          minItems: 2
          maxItems: 2000
          description: A definition needs them. With a dataset, inferred when left out.
          items:
            $ref: '#/components/schemas/Class'
        extra_decisions:
          type: array
          minItems: 0
          maxItems: 1000
          description: Decisions that are not classes, such as a referral.
          items:
            $ref: '#/components/schemas/ExtraDecision'
        loss:
          description: What each decision loses.
          $ref: '#/components/schemas/Loss'
        groups:
          type: array
          minItems: 0
          maxItems: 2000
          description: Costs that several features share.
          items:
            $ref: '#/components/schemas/Group'
        features:
          type: array
          minItems: 1
          maxItems: 2000
          description: What may be asked. Ties go to the earliest.
          items:
            $ref: '#/components/schemas/Feature'
        correlations:
          type: array
          minItems: 0
          maxItems: 19900
          description: 'Definitions only: correlations between normal features.'
          items:
            $ref: '#/components/schemas/Correlation'
        target:
          type: string
          minLength: 1
          maxLength: 500
          description: 'Datasets only: the column that holds the class.'
        weight:
          type: string
          minLength: 1
          maxLength: 500
          description: 'Datasets only: a column of row weights.'
        table:
          type: string
          enum:
          - diagnostic
          - decision
          description: The dataset's rows are not cases, but each class's results, or rules.
        prior:
          type: string
          minLength: 1
          maxLength: 500
          description: 'Tables only: a column of each class''s percentage or count.'
        rows:
          type: array
          minItems: 1
          maxItems: 10000
          description: 'Tables only: the table itself. Read afresh if a `dataset` is named.'
          items:
            $ref: '#/components/schemas/TableRow'
        min_recall:
          type: object
          description: For some classes, the least share of their cases to decide rightly.
          additionalProperties:
            type: number
            minimum: 0.0
            maximum: 1.0
      required:
      - features
      - loss
      additionalProperties: false
    AutoMethod:
      type: object
      properties:
        name:
          type: string
          default: auto
          enum:
          - auto
          description: The cheapest policy for new cases. A definition is solved as by `exact`. From a
            dataset, a small tree is distilled from a smoother model of the rows. Where adding up the
            evidence of many features is far cheaper, that is done instead.
        time_limit:
          type: number
          default: 60.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for the whole build, folds included.
        seed:
          type: integer
          default: 0
          minimum: 0
          maximum: 4294967295
          description: Seeds every random choice.
        folds:
          type: integer
          default: 5
          minimum: 0
          maximum: 100
          description: 'Datasets only: folds for the cross-validated estimate. 0 skips it.'
        tree_only:
          type:
          - boolean
          - 'null'
          default: null
          description: Keep to a tree that can be printed whole, even if adding up evidence would cost
            far less.
      additionalProperties: false
    ExactMethod:
      type: object
      properties:
        name:
          type: string
          enum:
          - exact
          description: The least expected cost for a definition, or the least cost on the training rows
            of a dataset. If time runs out, the best tree found and a lower bound.
        time_limit:
          type: number
          default: 60.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for the whole build, folds included.
        seed:
          type: integer
          default: 0
          minimum: 0
          maximum: 4294967295
          description: Seeds every random choice.
        folds:
          type: integer
          default: 5
          minimum: 0
          maximum: 100
          description: 'Datasets only: folds for the cross-validated estimate. 0 skips it.'
        max_depth:
          type:
          - integer
          - 'null'
          default: null
          minimum: 0
          maximum: 1000
          description: 'The most splits on a path. Null: no limit.'
        intervals:
          type:
          - integer
          - 'null'
          default: null
          minimum: 2
          maximum: 4096
          description: 'The most intervals that a number is cut into. Null: 128 for a dataset, and for
            a definition 4 to 256, fewer as it grows.'
      required:
      - name
      additionalProperties: false
    LookaheadMethod:
      type: object
      properties:
        name:
          type: string
          enum:
          - lookahead
          description: Plans `steps` questions ahead, asks the first, and plans again after every answer.
        time_limit:
          type: number
          default: 60.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for the whole build, folds included.
        seed:
          type: integer
          default: 0
          minimum: 0
          maximum: 4294967295
          description: Seeds every random choice.
        folds:
          type: integer
          default: 5
          minimum: 0
          maximum: 100
          description: 'Datasets only: folds for the cross-validated estimate. 0 skips it.'
        steps:
          type: integer
          default: 2
          minimum: 1
          maximum: 2000
          description: How many questions to plan ahead.
        intervals:
          type:
          - integer
          - 'null'
          default: null
          minimum: 2
          maximum: 256
          description: 'The most intervals that a number is cut into. Null: 3 for a dataset, and 8 for
            a definition.'
        smoothing:
          type:
          - number
          - 'null'
          default: null
          minimum: 0.0
          maximum: 1000000.0
          description: 'The weight, in rows, that a branch gives to its parent''s class frequencies. 0
            keeps them raw. Null: 1.'
      required:
      - name
      additionalProperties: false
    FixedOrderMethod:
      type: object
      properties:
        name:
          type: string
          enum:
          - fixed_order
          description: Asks in one order for all cases, and stops at the best time along it.
        time_limit:
          type: number
          default: 60.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for the whole build, folds included.
        seed:
          type: integer
          default: 0
          minimum: 0
          maximum: 4294967295
          description: Seeds every random choice.
        folds:
          type: integer
          default: 5
          minimum: 0
          maximum: 100
          description: 'Datasets only: folds for the cross-validated estimate. 0 skips it.'
        order:
          type:
          - array
          - 'null'
          default: null
          minItems: 1
          maxItems: 2000
          description: 'The features to ask, and no others. Null: searched for.'
          items:
            type: string
            minLength: 1
            maxLength: 500
        intervals:
          type:
          - integer
          - 'null'
          default: null
          minimum: 2
          maximum: 256
          description: 'The most intervals that a number is cut into. Null: 4 for a dataset, and for a
            definition 4 to 256, fewer as it grows.'
      required:
      - name
      additionalProperties: false
    AllFeaturesMethod:
      type: object
      properties:
        name:
          type: string
          enum:
          - all_features
          description: Measures everything, in the declared order as far as prerequisites allow, and then
            decides.
        time_limit:
          type: number
          default: 60.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for the whole build, folds included.
        seed:
          type: integer
          default: 0
          minimum: 0
          maximum: 4294967295
          description: Seeds every random choice.
        folds:
          type: integer
          default: 5
          minimum: 0
          maximum: 100
          description: 'Datasets only: folds for the cross-validated estimate. 0 skips it.'
      required:
      - name
      additionalProperties: false
    ThresholdsMethod:
      type: object
      properties:
        name:
          type: string
          enum:
          - thresholds
          description: The exact policy, simplified so that each step depends only on the value just measured.
        time_limit:
          type: number
          default: 60.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for the whole build, folds included.
        seed:
          type: integer
          default: 0
          minimum: 0
          maximum: 4294967295
          description: Seeds every random choice.
        folds:
          type: integer
          default: 5
          minimum: 0
          maximum: 100
          description: 'Datasets only: folds for the cross-validated estimate. 0 skips it.'
        intervals:
          type:
          - integer
          - 'null'
          default: null
          minimum: 2
          maximum: 4096
          description: 'The most intervals that a number is cut into. Null: 4 to 256, fewer as the problem
            grows.'
      required:
      - name
      additionalProperties: false
    TopDownMethod:
      type: object
      properties:
        name:
          type: string
          enum:
          - top_down
          description: Splits greedily by information per price, then prunes by cost and complexity.
        time_limit:
          type: number
          default: 60.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for the whole build, folds included.
        seed:
          type: integer
          default: 0
          minimum: 0
          maximum: 4294967295
          description: Seeds every random choice.
        folds:
          type: integer
          default: 5
          minimum: 0
          maximum: 100
          description: 'Datasets only: folds for the cross-validated estimate. 0 skips it.'
        max_depth:
          type: integer
          default: 20
          minimum: 0
          maximum: 1000
          description: The most splits on a path.
        min_rows:
          type: integer
          default: 5
          minimum: 1
          maximum: 1000000000
          description: A node with fewer rows is not split.
        min_gain:
          type: number
          default: 0.0
          minimum: 0.0
          maximum: 100.0
          description: The least information of a split, in nats times its share of rows.
        price_power:
          type: number
          default: 0.5
          minimum: 0.0
          maximum: 4.0
          description: A split scores its information over its price to this power.
        alpha:
          type:
          - number
          - 'null'
          default: null
          minimum: 0.0
          maximum: 1000000000000000.0
          description: 'What a leaf must save on an average case to be kept. Null: chosen by cross-validation.'
        intervals:
          type: integer
          default: 64
          minimum: 2
          maximum: 4096
          description: The most intervals that a number is cut into.
      required:
      - name
      additionalProperties: false
    PartitionMethod:
      type: object
      properties:
        name:
          type: string
          enum:
          - partition
          description: Cuts the whole space into cells, then turns that table into a cheap tree.
        time_limit:
          type: number
          default: 60.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for the whole build, folds included.
        seed:
          type: integer
          default: 0
          minimum: 0
          maximum: 4294967295
          description: Seeds every random choice.
        folds:
          type: integer
          default: 5
          minimum: 0
          maximum: 100
          description: 'Datasets only: folds for the cross-validated estimate. 0 skips it.'
        strict:
          type: boolean
          default: false
          description: Allow no error on the training rows, whatever that costs.
        max_cuts:
          type: integer
          default: 40
          minimum: 1
          maximum: 1000
          description: The most cuts chosen one by one. `strict` adds all that it needs.
      required:
      - name
      additionalProperties: false
    HierarchyNode:
      type: object
      properties:
        classes:
          type: array
          minItems: 2
          maxItems: 2000
          items:
            type: string
            minLength: 1
            maxLength: 500
        features:
          type: array
          minItems: 0
          maxItems: 2000
          description: 'Measured to choose among its parts. Left out: they are chosen for you.'
          items:
            type: string
            minLength: 1
            maxLength: 500
      required:
      - classes
      additionalProperties: false
    StateSpaceMethod:
      type: object
      properties:
        name:
          type: string
          enum:
          - state_space
          description: Searches a hierarchy of classes, best first, for the class of least path price
            plus risk.
        time_limit:
          type: number
          default: 60.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for the whole build, folds included.
        seed:
          type: integer
          default: 0
          minimum: 0
          maximum: 4294967295
          description: Seeds every random choice.
        folds:
          type: integer
          default: 5
          minimum: 0
          maximum: 100
          description: 'Datasets only: folds for the cross-validated estimate. 0 skips it.'
        intervals:
          type: integer
          default: 12
          minimum: 2
          maximum: 256
          description: The most intervals that a number is cut into.
        most_nodes:
          type: integer
          default: 2000
          minimum: 1
          maximum: 200000
          description: How far the rule is unrolled into a tree. The rest is worked out at request time.
        hierarchy:
          type:
          - array
          - 'null'
          default: null
          minItems: 1
          maxItems: 2000
          description: 'Sets of classes that nest, each with the features that choose among its parts.
            The set of all classes is implied. Null: derived by clustering.'
          items:
            $ref: '#/components/schemas/HierarchyNode'
        algorithm:
          type: string
          default: S
          enum:
          - S
          - B
          description: 'S: a goal''s risk depends on the features on its path. B: on all features.'
      required:
      - name
      additionalProperties: false
    NearestNeighbourMethod:
      type: object
      properties:
        name:
          type: string
          enum:
          - nearest_neighbour
          description: The class of least path price plus distance to its nearest stored example.
        time_limit:
          type: number
          default: 60.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for the whole build, folds included.
        seed:
          type: integer
          default: 0
          minimum: 0
          maximum: 4294967295
          description: Seeds every random choice.
        folds:
          type: integer
          default: 5
          minimum: 0
          maximum: 100
          description: 'Datasets only: folds for the cross-validated estimate. 0 skips it.'
        intervals:
          type: integer
          default: 64
          minimum: 2
          maximum: 256
          description: The most ranks that a number is cut into.
        most_nodes:
          type: integer
          default: 2000
          minimum: 1
          maximum: 200000
          description: How far the rule is unrolled into a tree. The rest is worked out at request time.
        hierarchy:
          type:
          - array
          - 'null'
          default: null
          minItems: 1
          maxItems: 2000
          description: 'Sets of classes that nest, each with the features that choose among its parts.
            The set of all classes is implied. Null: derived by clustering.'
          items:
            $ref: '#/components/schemas/HierarchyNode'
        examples:
          type: integer
          default: 5000
          minimum: 10
          maximum: 30000
          description: About how many rows are kept.
        distance_cost:
          type:
          - number
          - 'null'
          default: null
          minimum: 0.0
          maximum: 1000000000000000.0
          description: 'What one unit of distance costs. Null: 10 times the mean loss of an error.'
      required:
      - name
      additionalProperties: false
    PairwiseMethod:
      type: object
      properties:
        name:
          type: string
          enum:
          - pairwise
          description: A small classifier for each pair of classes, each with its own features, and a
            vote.
        time_limit:
          type: number
          default: 60.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for the whole build, folds included.
        seed:
          type: integer
          default: 0
          minimum: 0
          maximum: 4294967295
          description: Seeds every random choice.
        folds:
          type: integer
          default: 5
          minimum: 0
          maximum: 100
          description: 'Datasets only: folds for the cross-validated estimate. 0 skips it.'
        intervals:
          type: integer
          default: 12
          minimum: 2
          maximum: 256
          description: The most intervals that a number is cut into.
        most_nodes:
          type: integer
          default: 2000
          minimum: 1
          maximum: 200000
          description: How far the rule is unrolled into a tree. The rest is worked out at request time.
        reject_as:
          type:
          - string
          - 'null'
          default: null
          minLength: 1
          maxLength: 500
          description: 'The extra decision for a case that the vote rejects. Null: the class of least
            risk.'
        vote:
          type: string
          default: unanimous
          enum:
          - unanimous
          - majority
          description: '`unanimous` accepts a class that wins all its matches, and `majority` the one
            class that wins the most.'
      required:
      - name
      additionalProperties: false
    OneVsRestMethod:
      type: object
      properties:
        name:
          type: string
          enum:
          - one_vs_rest
          description: A small classifier for each class, each with its own features, and a vote.
        time_limit:
          type: number
          default: 60.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for the whole build, folds included.
        seed:
          type: integer
          default: 0
          minimum: 0
          maximum: 4294967295
          description: Seeds every random choice.
        folds:
          type: integer
          default: 5
          minimum: 0
          maximum: 100
          description: 'Datasets only: folds for the cross-validated estimate. 0 skips it.'
        intervals:
          type: integer
          default: 12
          minimum: 2
          maximum: 256
          description: The most intervals that a number is cut into.
        most_nodes:
          type: integer
          default: 2000
          minimum: 1
          maximum: 200000
          description: How far the rule is unrolled into a tree. The rest is worked out at request time.
        reject_as:
          type:
          - string
          - 'null'
          default: null
          minLength: 1
          maxLength: 500
          description: 'The extra decision for a case that the vote rejects. Null: the class of least
            risk.'
        vote:
          type: string
          default: unique
          enum:
          - unique
          - first
          description: '`unique` accepts a class if no other accepts, and `first` the first that accepts.'
        order:
          type:
          - array
          - 'null'
          default: null
          minItems: 1
          maxItems: 2000
          description: The classes to try first. The others follow as declared.
          items:
            type: string
            minLength: 1
            maxLength: 500
      required:
      - name
      additionalProperties: false
    EliminationMethod:
      type: object
      properties:
        name:
          type: string
          enum:
          - elimination
          description: 'For hundreds of classes: stages drop most of them, and a deeper search separates
            the rest.'
        time_limit:
          type: number
          default: 60.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for the whole build, folds included.
        seed:
          type: integer
          default: 0
          minimum: 0
          maximum: 4294967295
          description: Seeds every random choice.
        folds:
          type: integer
          default: 5
          minimum: 0
          maximum: 100
          description: 'Datasets only: folds for the cross-validated estimate. 0 skips it.'
        intervals:
          type: integer
          default: 12
          minimum: 2
          maximum: 256
          description: The most intervals that a number is cut into.
        most_nodes:
          type: integer
          default: 2000
          minimum: 1
          maximum: 200000
          description: How far the rule is unrolled into a tree. The rest is worked out at request time.
        risk:
          type: number
          default: 0.0001
          minimum: 0.0
          maximum: 0.5
          description: The share of the probability, weighted by loss, that one stage may drop.
        finalists:
          type: integer
          default: 8
          minimum: 2
          maximum: 100
          description: How many classes the stages leave.
      required:
      - name
      additionalProperties: false
    Method:
      oneOf:
      - $ref: '#/components/schemas/AutoMethod'
      - $ref: '#/components/schemas/ExactMethod'
      - $ref: '#/components/schemas/LookaheadMethod'
      - $ref: '#/components/schemas/FixedOrderMethod'
      - $ref: '#/components/schemas/AllFeaturesMethod'
      - $ref: '#/components/schemas/ThresholdsMethod'
      - $ref: '#/components/schemas/TopDownMethod'
      - $ref: '#/components/schemas/PartitionMethod'
      - $ref: '#/components/schemas/StateSpaceMethod'
      - $ref: '#/components/schemas/NearestNeighbourMethod'
      - $ref: '#/components/schemas/PairwiseMethod'
      - $ref: '#/components/schemas/OneVsRestMethod'
      - $ref: '#/components/schemas/EliminationMethod'
      discriminator:
        propertyName: name
        mapping:
          auto: '#/components/schemas/AutoMethod'
          exact: '#/components/schemas/ExactMethod'
          lookahead: '#/components/schemas/LookaheadMethod'
          fixed_order: '#/components/schemas/FixedOrderMethod'
          all_features: '#/components/schemas/AllFeaturesMethod'
          thresholds: '#/components/schemas/ThresholdsMethod'
          top_down: '#/components/schemas/TopDownMethod'
          partition: '#/components/schemas/PartitionMethod'
          state_space: '#/components/schemas/StateSpaceMethod'
          nearest_neighbour: '#/components/schemas/NearestNeighbourMethod'
          pairwise: '#/components/schemas/PairwiseMethod'
          one_vs_rest: '#/components/schemas/OneVsRestMethod'
          elimination: '#/components/schemas/EliminationMethod'
    BuildRequest:
      type: object
      properties:
        problem:
          description: What to build a policy for.
          example:
            classes:
            - name: well
              prior: 0.8
            - name: sick
              prior: 0.2
            loss:
              default: 100
              entries:
              - actual: sick
                decided: well
                loss: 900
            features:
            - name: rash
              cost: 1
              likelihood:
                well:
                  'no': 0.9
                  'yes': 0.1
                sick:
                  'no': 0.3
                  'yes': 0.7
          $ref: '#/components/schemas/Problem'
        dataset:
          type:
          - string
          - 'null'
          default: null
          minLength: 1
          maxLength: 500
          description: The id of an uploaded dataset. Without one, the problem is a definition.
        method:
          description: How to build. `auto` by default.
          example:
            name: auto
            time_limit: 60
          $ref: '#/components/schemas/Method'
        alias:
          type:
          - string
          - 'null'
          default: null
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
          description: Moved to the new version on success.
        description:
          type: string
          default: ''
          maxLength: 10000
          description: Kept with the version.
        tags:
          type: object
          description: Kept with the version.
          example:
            team: triage
          additionalProperties:
            type: string
            maxLength: 10000
      required:
      - problem
      additionalProperties: false
    Failure:
      type: object
      properties:
        code:
          type: string
          description: 'Stable: programs may test it.'
        detail:
          type: string
          description: The cause, and what to do.
        errors:
          type: array
          items:
            $ref: '#/components/schemas/Fault'
      required:
      - code
      - detail
      - errors
      additionalProperties: false
    Progress:
      type: object
      properties:
        stage:
          type: string
        fraction:
          type: number
          description: From 0 to 1.
        best_cost:
          type:
          - number
          - 'null'
        lower_bound:
          type:
          - number
          - 'null'
      required:
      - best_cost
      - fraction
      - lower_bound
      - stage
      additionalProperties: false
    Build:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        progress:
          $ref: '#/components/schemas/Progress'
        attempts:
          type: integer
          description: More than 1 after a crash.
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        model:
          type: string
        version:
          type:
          - integer
          - 'null'
          description: The new version's number, once the build has succeeded.
      required:
      - attempts
      - created_at
      - error
      - finished_at
      - id
      - model
      - progress
      - started_at
      - status
      additionalProperties: false
    RebuildRequest:
      type: object
      properties:
        problem:
          description: Replaces the whole problem.
          $ref: '#/components/schemas/Problem'
        dataset:
          type: string
          minLength: 1
          maxLength: 500
          description: Other data to learn from. The version's own by default.
        method:
          description: The version's own by default.
          $ref: '#/components/schemas/Method'
        alias:
          type:
          - string
          - 'null'
          default: null
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
          description: Moved to the new version on success.
        description:
          type: string
          default: ''
          maxLength: 10000
          description: Kept with the version.
        tags:
          type: object
          description: Kept with the version.
          example:
            team: triage
          additionalProperties:
            type: string
            maxLength: 10000
        costs:
          type: object
          description: A new `cost` for some features.
          additionalProperties:
            type: number
            minimum: 0.0
            maximum: 1000000000000000.0
        group_costs:
          type: object
          description: A new `cost` for some groups.
          additionalProperties:
            type: number
            minimum: 0.0
            maximum: 1000000000000000.0
        priors:
          type: object
          description: A new `prior` for some classes. All together must sum to 1.
          additionalProperties:
            type: number
            minimum: 0.0
            maximum: 1000000000000000.0
        loss:
          description: Replaces the problem's `loss`.
          $ref: '#/components/schemas/Loss'
        min_recall:
          type: object
          description: Replaces the problem's floors.
          additionalProperties:
            type: number
            minimum: 0.0
            maximum: 1.0
      additionalProperties: false
    BuildPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Build'
        next:
          type:
          - string
          - 'null'
          description: The next page's `cursor`, or null.
      required:
      - items
      - next
      additionalProperties: false
    OptionDescription:
      type: object
      properties:
        name:
          type: string
          description: Its key in `method`.
          example: time_limit
        description:
          type: string
        type:
          type: string
          enum:
          - integer
          - number
          - boolean
          - string
          - array
        nullable:
          type: boolean
          description: Whether it takes null.
        default:
          description: Used when left out.
          example: 60
        minimum:
          type:
          - number
          - 'null'
          description: Of a number.
        maximum:
          type:
          - number
          - 'null'
          description: Of a number.
        choices:
          type:
          - array
          - 'null'
          description: Of a string.
          items:
            type: string
        names:
          type:
          - string
          - 'null'
          description: '`feature`, `class` or `extra_decision`, if it names such things.'
        inputs:
          type: array
          description: The inputs with which it may be given.
          items:
            type: string
            enum:
            - definition
            - dataset
      required:
      - choices
      - default
      - description
      - inputs
      - maximum
      - minimum
      - name
      - names
      - nullable
      - type
      additionalProperties: false
    MethodDescription:
      type: object
      properties:
        name:
          type: string
          description: What a build gives as `method.name`.
          example: exact
        summary:
          type: string
        inputs:
          type: array
          description: What it can build from.
          items:
            type: string
            enum:
            - definition
            - dataset
        options:
          type: array
          items:
            $ref: '#/components/schemas/OptionDescription'
      required:
      - inputs
      - name
      - options
      - summary
      additionalProperties: false
    MethodList:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/MethodDescription'
        next:
          type:
          - string
          - 'null'
          description: The next page's `cursor`, or null.
      required:
      - items
      - next
      additionalProperties: false
    Cell:
      type: object
      properties:
        row:
          type: integer
        value:
          type: string
      required:
      - row
      - value
      additionalProperties: false
    Column:
      type: object
      properties:
        name:
          type: string
        kind:
          type: string
          enum:
          - numeric
          - categorical
        missing:
          type: integer
          description: Rows with no value.
        min:
          type: number
        max:
          type: number
        distinct:
          type: integer
          description: How many different values there are.
        outcomes:
          type: array
          description: The different values, if at most 1,000.
          items:
            type: string
        unfit:
          type: string
          enum:
          - empty
          - constant
          - dates
          - identifier
          - free_text
          description: Why it is unlikely to be of use as a feature, if it is.
        first_text:
          description: The first cell that is not a number. For its sender or an admin.
          $ref: '#/components/schemas/Cell'
      required:
      - kind
      - missing
      - name
      additionalProperties: false
    Dataset:
      type: object
      properties:
        id:
          type: string
        rows:
          type: integer
        sha256:
          type: string
          description: Of the file as it was sent.
        notes:
          type: array
          description: How the file was read.
          items:
            type: string
        created_at:
          type: string
          format: date-time
        columns:
          type: array
          items:
            $ref: '#/components/schemas/Column'
      required:
      - columns
      - created_at
      - id
      - notes
      - rows
      - sha256
      additionalProperties: false
    Job:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        progress:
          $ref: '#/components/schemas/Progress'
        attempts:
          type: integer
          description: More than 1 after a crash.
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        kind:
          type: string
          enum:
          - build
          - case_dataset
          - evaluation
          - upload
        dataset:
          type:
          - string
          - 'null'
          description: The dataset's id, once an upload has succeeded.
      required:
      - attempts
      - created_at
      - error
      - finished_at
      - id
      - kind
      - progress
      - started_at
      - status
      additionalProperties: false
    DatasetSummary:
      type: object
      properties:
        id:
          type: string
        rows:
          type: integer
        sha256:
          type: string
          description: Of the file as it was sent.
        notes:
          type: array
          description: How the file was read.
          items:
            type: string
        created_at:
          type: string
          format: date-time
      required:
      - created_at
      - id
      - notes
      - rows
      - sha256
      additionalProperties: false
    DatasetSummaryPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/DatasetSummary'
        next:
          type:
          - string
          - 'null'
          description: The next page's `cursor`, or null.
      required:
      - items
      - next
      additionalProperties: false
    Spread:
      type: object
      properties:
        missing:
          type: integer
        counts:
          type: array
          description: The rows in each bin, or of each outcome.
          items:
            type: integer
      required:
      - counts
      - missing
      additionalProperties: false
    ColumnProfile:
      type: object
      properties:
        name:
          type: string
        kind:
          type: string
          enum:
          - numeric
          - categorical
        missing:
          type: integer
        edges:
          type: array
          description: Of a number's bins. Each holds its lower edge, and the last holds both.
          items:
            type: number
        outcomes:
          type: array
          items:
            type: string
        counts:
          type: array
          description: Over all rows. Absent for text with over 1,000 values.
          items:
            type: integer
        by_class:
          type: object
          description: 'With `target`: `missing` and `counts` again, unless most classes are one row.'
          additionalProperties:
            $ref: '#/components/schemas/Spread'
      required:
      - kind
      - missing
      - name
      additionalProperties: false
    Profile:
      type: object
      properties:
        rows:
          type: integer
        target:
          type:
          - string
          - 'null'
        classes:
          type: object
          description: The rows of each class. A row whose target is empty is in none.
          additionalProperties:
            type: integer
        columns:
          type: array
          items:
            $ref: '#/components/schemas/ColumnProfile'
        next:
          type:
          - string
          - 'null'
          description: The `cursor` for more columns, or null.
      required:
      - classes
      - columns
      - next
      - rows
      - target
      additionalProperties: false
    VersionName:
      type: object
      properties:
        model:
          type: string
        version:
          type: integer
      required:
      - model
      - version
      additionalProperties: false
    DeletedDataset:
      type: object
      properties:
        id:
          type: string
        versions:
          type: array
          description: Built from it. They go on working, and keep data derived from its rows.
          items:
            $ref: '#/components/schemas/VersionName'
        stopped_jobs:
          type: array
          description: The ids of unfinished jobs that needed it. They have failed.
          items:
            type: string
      required:
      - id
      - stopped_jobs
      - versions
      additionalProperties: false
    Model:
      type: object
      properties:
        name:
          type: string
        description:
          type: string
        tags:
          type: object
          additionalProperties:
            type: string
        aliases:
          type: object
          additionalProperties:
            type: integer
        last_version:
          type: integer
          description: The highest number given out, even if since deleted. 0 before the first.
        created_at:
          type: string
          format: date-time
      required:
      - aliases
      - created_at
      - description
      - last_version
      - name
      - tags
      additionalProperties: false
    ModelPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Model'
        next:
          type:
          - string
          - 'null'
          description: The next page's `cursor`, or null.
      required:
      - items
      - next
      additionalProperties: false
    LabelsEdit:
      type: object
      properties:
        description:
          type: string
          maxLength: 10000
          description: Replaces the description.
        tags:
          type: object
          description: Merged into the tags. Null removes one.
          example:
            team: triage
            old: null
          additionalProperties:
            type:
            - string
            - 'null'
            maxLength: 10000
      additionalProperties: false
    Expected:
      type: object
      properties:
        total:
          type: number
          description: What a new case will cost on average.
          example: 0.365
        measurement:
          type: number
          description: The part that is paid for features.
          example: 0.135
        loss:
          type: number
          description: The part that is lost by deciding.
          example: 0.23
        basis:
          type: string
          enum:
          - exact
          - simulated
          - cross_validated
          - training
          description: How it was found. `training` is too low for new cases.
          example: exact
        interval:
          type: array
          minItems: 2
          maxItems: 2
          description: The 95% interval of `total`, if it is simulated or cross-validated.
          items:
            type: number
      required:
      - basis
      - loss
      - measurement
      - total
      additionalProperties: false
    Objective:
      type: object
      properties:
        value:
          type: number
          description: 'What the search minimised: for a dataset, the mean cost of a training row.'
          example: 0.365
        lower_bound:
          type:
          - number
          - 'null'
          description: No policy does better. Null if the method has no bound.
          example: 0.365
        proven_optimal:
          type: boolean
      required:
      - lower_bound
      - proven_optimal
      - value
      additionalProperties: false
    Baselines:
      type: object
      properties:
        no_features:
          type: number
          description: The cost of deciding at once.
          example: 0.5
        all_features:
          type: number
          description: The cost of measuring everything, and then deciding.
          example: 0.468
      required:
      - all_features
      - no_features
      additionalProperties: false
    Savings:
      type: object
      properties:
        no_features:
          type: number
          description: That baseline less `expected.total`.
          example: 0.135
        all_features:
          type: number
          description: That baseline less `expected.total`.
          example: 0.103
      required:
      - all_features
      - no_features
      additionalProperties: false
    Size:
      type: object
      properties:
        nodes:
          type: integer
        leaves:
          type: integer
      required:
      - leaves
      - nodes
      additionalProperties: false
    Seconds:
      type: object
      properties:
        search:
          type: number
          description: Preparing the arrays and searching.
          example: 0.004
        total:
          type: number
          description: The whole build, from when a worker took it.
          example: 0.3
      required:
      - search
      - total
      additionalProperties: false
    Alike:
      type: object
      properties:
        classes:
          type: array
          description: Two.
          example:
          - leak
          - air lock
          items:
            type: string
        rows:
          type: array
          description: A row of each that one case can fit.
          example:
          - 4
          - 9
          items:
            type: integer
        always:
          type: boolean
          description: Their rows are the same. If false, some results do tell them apart.
      required:
      - always
      - classes
      - rows
      additionalProperties: false
    Report:
      type: object
      properties:
        recall:
          type: object
          description: The share of each class that is decided rightly. Null if it never occurs.
          additionalProperties:
            type:
            - number
            - 'null'
        asked:
          type: object
          description: The share of cases asked each feature.
          additionalProperties:
            type: number
        tests_per_case:
          type: number
        expected:
          $ref: '#/components/schemas/Expected'
        objective:
          $ref: '#/components/schemas/Objective'
        baselines:
          $ref: '#/components/schemas/Baselines'
        savings:
          $ref: '#/components/schemas/Savings'
        confusion:
          type:
          - object
          - 'null'
          description: Shares of all cases, by actual class and then decision. Null past 12,000 cells.
          additionalProperties:
            type: object
            additionalProperties:
              type: number
        size:
          $ref: '#/components/schemas/Size'
        seconds:
          $ref: '#/components/schemas/Seconds'
        indistinguishable:
          type: array
          description: 'Diagnostic tables only: classes that no test is sure to tell apart.'
          items:
            $ref: '#/components/schemas/Alike'
        notes:
          type: array
          description: What to know about this result.
          items:
            type: string
      required:
      - asked
      - baselines
      - confusion
      - expected
      - notes
      - objective
      - recall
      - savings
      - seconds
      - size
      - tests_per_case
      additionalProperties: false
    SourceVersion:
      type: object
      properties:
        model:
          type: string
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
        version:
          type: integer
      required:
      - model
      - version
      additionalProperties: false
    ImportSource:
      type: object
      properties:
        model:
          type: string
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
        version:
          type: integer
        sha256:
          type: string
          description: Of the imported file.
      required:
      - model
      - sha256
      - version
      additionalProperties: false
    Lineage:
      type: object
      properties:
        problem_sha256:
          type: string
          description: The same for equal problems.
        data_sha256:
          type:
          - string
          - 'null'
          description: Of the dataset's file as it was uploaded.
        method:
          type: string
        seed:
          type: integer
        program:
          type:
          - string
          - 'null'
          description: The version of asknext that built it. Null if that was not recorded.
        key:
          type: string
          description: The id of the key that built or imported it.
        comparison:
          type:
          - string
          - 'null'
          description: The id of the comparison that built it.
        rebuilt_from:
          anyOf:
          - $ref: '#/components/schemas/SourceVersion'
          - type: 'null'
        imported_from:
          anyOf:
          - $ref: '#/components/schemas/ImportSource'
          - type: 'null'
      required:
      - comparison
      - data_sha256
      - imported_from
      - key
      - method
      - problem_sha256
      - program
      - rebuilt_from
      - seed
      additionalProperties: false
    VersionSummary:
      type: object
      properties:
        model:
          type: string
        version:
          type: integer
        description:
          type: string
        tags:
          type: object
          additionalProperties:
            type: string
        method:
          $ref: '#/components/schemas/Method'
        dataset:
          type:
          - string
          - 'null'
        report:
          description: Left out for a key with the role `classify`.
          $ref: '#/components/schemas/Report'
        build:
          type:
          - string
          - 'null'
          description: Null if imported.
        key:
          type: string
          description: The builder's key id.
        lineage:
          $ref: '#/components/schemas/Lineage'
        format:
          type: integer
          description: The number of its storage format.
        created_at:
          type: string
          format: date-time
      required:
      - build
      - created_at
      - dataset
      - description
      - format
      - key
      - lineage
      - method
      - model
      - tags
      - version
      additionalProperties: false
    VersionSummaryPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/VersionSummary'
        next:
          type:
          - string
          - 'null'
          description: The next page's `cursor`, or null.
      required:
      - items
      - next
      additionalProperties: false
    Version:
      type: object
      properties:
        model:
          type: string
        version:
          type: integer
        description:
          type: string
        tags:
          type: object
          additionalProperties:
            type: string
        method:
          $ref: '#/components/schemas/Method'
        dataset:
          type:
          - string
          - 'null'
        report:
          description: Left out for a key with the role `classify`.
          $ref: '#/components/schemas/Report'
        build:
          type:
          - string
          - 'null'
          description: Null if imported.
        key:
          type: string
          description: The builder's key id.
        lineage:
          $ref: '#/components/schemas/Lineage'
        format:
          type: integer
          description: The number of its storage format.
        created_at:
          type: string
          format: date-time
        problem:
          description: Only an admin gets its `rows`.
          $ref: '#/components/schemas/Problem'
      required:
      - build
      - created_at
      - dataset
      - description
      - format
      - key
      - lineage
      - method
      - model
      - problem
      - tags
      - version
      additionalProperties: false
    Change:
      type: object
      properties:
        path:
          type: array
          description: By name.
          example:
          - features
          - crp
          - cost
          items:
            type: string
        before:
          description: Null if it was absent.
        after:
          description: Null if it is absent.
        change:
          type: number
          description: 'Of a number: `after` less `before`.'
      required:
      - after
      - before
      - path
      additionalProperties: false
    AnswerCondition:
      type: object
      properties:
        feature:
          type: string
        outcomes:
          type: array
          description: Of a categorical feature.
          example:
          - 'yes'
          items:
            type: string
        above:
          type:
          - number
          - 'null'
          description: 'Of a number. Null: no lower end.'
        at_most:
          type:
          - number
          - 'null'
          description: 'Of a number. Null: no upper end.'
      required:
      - feature
      additionalProperties: false
    PolicyStep:
      type: object
      properties:
        ask:
          type: string
          description: A feature.
        decide:
          type: string
          description: A decision.
      additionalProperties: false
    Parting:
      type: object
      properties:
        when:
          type: array
          items:
            $ref: '#/components/schemas/AnswerCondition'
        before:
          $ref: '#/components/schemas/PolicyStep'
        after:
          $ref: '#/components/schemas/PolicyStep'
      required:
      - after
      - before
      - when
      additionalProperties: false
    PolicyDifference:
      type: object
      properties:
        same_questions:
          type:
          - boolean
          - 'null'
          description: Null if a tree hands over, or the trees are too large, and no difference was found.
        same_decisions:
          type:
          - boolean
          - 'null'
          description: Null if a tree hands over, or the trees are too large, and no difference was found.
        decided_differently:
          type:
          - number
          - 'null'
          description: The share of cases, simulated from the definition of `after`. Null if that has
            a dataset, or if either tree leaves a case undecided.
        questions:
          type: array
          description: Where the next step first differs. At most 100.
          items:
            $ref: '#/components/schemas/Parting'
        decisions:
          type: array
          description: Cases that end differently. At most 100.
          items:
            $ref: '#/components/schemas/Parting'
      required:
      - decided_differently
      - decisions
      - questions
      - same_decisions
      - same_questions
      additionalProperties: false
    Difference:
      type: object
      properties:
        before:
          description: '`against`.'
          $ref: '#/components/schemas/SourceVersion'
        after:
          description: The path's version.
          $ref: '#/components/schemas/SourceVersion'
        problem:
          type: array
          description: Classes, features, prices, losses and likelihoods.
          items:
            $ref: '#/components/schemas/Change'
        method:
          type: array
          description: Its name and options.
          items:
            $ref: '#/components/schemas/Change'
        data:
          type: array
          description: The dataset's id and hash.
          items:
            $ref: '#/components/schemas/Change'
        report:
          type: array
          description: Every figure but the build's time.
          items:
            $ref: '#/components/schemas/Change'
        truncated:
          type: boolean
          description: A list was cut at 1,000 changes.
        policy:
          $ref: '#/components/schemas/PolicyDifference'
      required:
      - after
      - before
      - data
      - method
      - policy
      - problem
      - report
      - truncated
      additionalProperties: false
    Alias:
      type: object
      properties:
        model:
          type: string
        alias:
          type: string
        version:
          type: integer
      required:
      - alias
      - model
      - version
      additionalProperties: false
    AliasRequest:
      type: object
      properties:
        if_version:
          type:
          - integer
          - 'null'
          minimum: 1
          description: 'Answer 409 and change nothing, unless the alias points at this version now. Null:
            it must not exist.'
        version:
          type: integer
          minimum: 1
      required:
      - version
      additionalProperties: false
    AliasCondition:
      type: object
      properties:
        if_version:
          type:
          - integer
          - 'null'
          minimum: 1
          description: 'Answer 409 and change nothing, unless the alias points at this version now. Null:
            it must not exist.'
      additionalProperties: false
    AliasMove:
      type: object
      properties:
        alias:
          type: string
        action:
          type: string
          enum:
          - set
          - rollback
          - delete
        version:
          type:
          - integer
          - 'null'
          description: Null after a deletion.
        previous:
          type:
          - integer
          - 'null'
          description: Null if it was new.
        key:
          type: string
          description: The mover's key id.
        created_at:
          type: string
          format: date-time
      required:
      - action
      - alias
      - created_at
      - key
      - previous
      - version
      additionalProperties: false
    AliasMovePage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/AliasMove'
        next:
          type:
          - string
          - 'null'
          description: The next page's `cursor`, or null.
      required:
      - items
      - next
      additionalProperties: false
    AuditEntry:
      type: object
      properties:
        id:
          type: integer
        at:
          type: string
          format: date-time
        key:
          type: string
          description: The acting key's id.
        key_name:
          type: string
        action:
          type: string
          description: A noun and a verb.
          example: alias.move
        model:
          type:
          - string
          - 'null'
        details:
          type: object
          description: Ids, names and numbers; never answers.
          additionalProperties: {}
      required:
      - action
      - at
      - details
      - id
      - key
      - key_name
      - model
      additionalProperties: false
    AuditEntryPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/AuditEntry'
        next:
          type:
          - string
          - 'null'
          description: The next page's `cursor`, or null.
      required:
      - items
      - next
      additionalProperties: false
    CaseCounts:
      type: object
      properties:
        open:
          type: integer
        decided:
          type: integer
        with_actual:
          type: integer
          description: Decided, with an actual class recorded.
      required:
      - decided
      - open
      - with_actual
      additionalProperties: false
    RealPerformance:
      type: object
      properties:
        total:
          type: number
          description: The mean over the rows, by their weights.
        measurement:
          type: number
          description: The part that is paid for features.
        loss:
          type: number
          description: The part that is lost by deciding.
        interval:
          type:
          - array
          - 'null'
          minItems: 2
          maxItems: 2
          description: The 95% interval of `total`. Null if one row has nearly all the weight.
          items:
            type: number
        measurement_interval:
          type:
          - array
          - 'null'
          minItems: 2
          maxItems: 2
          description: The 95% interval of `measurement`. Null if one row has nearly all the weight.
          items:
            type: number
        loss_interval:
          type:
          - array
          - 'null'
          minItems: 2
          maxItems: 2
          description: The 95% interval of `loss`. Null if one row has nearly all the weight.
          items:
            type: number
        recall:
          type: object
          description: The share of each class that is decided rightly. Null if it never occurs.
          additionalProperties:
            type:
            - number
            - 'null'
        recall_intervals:
          type: object
          description: The 95% interval of each recall.
          additionalProperties:
            type:
            - array
            - 'null'
            minItems: 2
            maxItems: 2
            items:
              type: number
        confusion:
          type: object
          description: Counts of cases, by actual class and then decision. Past 12,000 cells, zeros are
            left out.
          additionalProperties:
            type: object
            additionalProperties:
              type: integer
      required:
      - confusion
      - interval
      - loss
      - loss_interval
      - measurement
      - measurement_interval
      - recall
      - recall_intervals
      - total
      additionalProperties: false
    PromisedPerformance:
      type: object
      properties:
        total:
          type: number
          description: What a new case will cost on average.
          example: 0.365
        measurement:
          type: number
          description: The part that is paid for features.
          example: 0.135
        loss:
          type: number
          description: The part that is lost by deciding.
          example: 0.23
        basis:
          type: string
          enum:
          - exact
          - simulated
          - cross_validated
          - training
          description: How it was found. `training` is too low for new cases.
          example: exact
        interval:
          type: array
          minItems: 2
          maxItems: 2
          description: The 95% interval of `total`, if it is simulated or cross-validated.
          items:
            type: number
        recall:
          type: object
          description: The share of each class that is decided rightly. Null if it never occurs.
          additionalProperties:
            type:
            - number
            - 'null'
        confusion:
          type:
          - object
          - 'null'
          description: Shares of all cases, by actual class and then decision. Null past 12,000 cells.
          additionalProperties:
            type: object
            additionalProperties:
              type: number
      required:
      - basis
      - confusion
      - loss
      - measurement
      - recall
      - total
      additionalProperties: false
    VersionPerformance:
      type: object
      properties:
        model:
          type: string
        version:
          type: integer
        cases:
          $ref: '#/components/schemas/CaseCounts'
        real:
          description: Over the decided cases with an actual class. Null until there is one.
          anyOf:
          - $ref: '#/components/schemas/RealPerformance'
          - type: 'null'
        promised:
          description: From the version's report.
          $ref: '#/components/schemas/PromisedPerformance'
        notes:
          type: array
          items:
            type: string
      required:
      - cases
      - model
      - notes
      - promised
      - real
      - version
      additionalProperties: false
    CaseDatasetRequest:
      type: object
      properties:
        model:
          type: string
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
          description: The model's name.
          example: triage
        version:
          description: Only this version's. By default, all.
          example: live
          oneOf:
          - type: integer
            minimum: 1
          - type: string
        newest:
          type: integer
          minimum: 1
          maximum: 5000000
          description: Only so many, the last opened.
      required:
      - model
      additionalProperties: false
    CaseDataset:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        progress:
          $ref: '#/components/schemas/Progress'
        attempts:
          type: integer
          description: More than 1 after a crash.
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        kind:
          type: string
          enum:
          - build
          - case_dataset
          - evaluation
          - upload
        dataset:
          type:
          - string
          - 'null'
          description: The dataset's id, once an upload has succeeded.
        model:
          type: string
        problem:
          description: 'Once it has succeeded: the version''s problem, fitted to the dataset.'
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
      required:
      - attempts
      - created_at
      - error
      - finished_at
      - id
      - kind
      - model
      - progress
      - started_at
      - status
      additionalProperties: false
    ComparisonRequest:
      type: object
      properties:
        methods:
          type: array
          minItems: 1
          maxItems: 50
          description: By default, all that take this input. One may come with several options.
          items:
            $ref: '#/components/schemas/Method'
        time_limit:
          type: number
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for each method that gives no `time_limit` of its own.
          example: 10
        problem:
          description: What to build a policy for.
          example:
            classes:
            - name: well
              prior: 0.8
            - name: sick
              prior: 0.2
            loss:
              default: 100
              entries:
              - actual: sick
                decided: well
                loss: 900
            features:
            - name: rash
              cost: 1
              likelihood:
                well:
                  'no': 0.9
                  'yes': 0.1
                sick:
                  'no': 0.3
                  'yes': 0.7
          $ref: '#/components/schemas/Problem'
        dataset:
          type:
          - string
          - 'null'
          default: null
          minLength: 1
          maxLength: 500
          description: The id of an uploaded dataset. Without one, the problem is a definition.
        description:
          type: string
          default: ''
          maxLength: 10000
          description: Kept with the version.
        tags:
          type: object
          description: Kept with the version.
          example:
            team: triage
          additionalProperties:
            type: string
            maxLength: 10000
      required:
      - problem
      additionalProperties: false
    ComparisonProgress:
      type: object
      properties:
        done:
          type: integer
          description: Builds that have ended.
        total:
          type: integer
      required:
      - done
      - total
      additionalProperties: false
    ComparedBuild:
      type: object
      properties:
        method:
          $ref: '#/components/schemas/Method'
        build:
          type: string
          description: The id of its build.
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        version:
          type:
          - integer
          - 'null'
        total:
          type:
          - number
          - 'null'
          description: What a new case will cost on average.
        measurement:
          type:
          - number
          - 'null'
          description: The part that is paid for features.
        loss:
          type:
          - number
          - 'null'
          description: The part that is lost by deciding.
        basis:
          type:
          - string
          - 'null'
          description: As in the report's `expected`.
        interval:
          type:
          - array
          - 'null'
          description: 95%, if `total` is an estimate.
          items:
            type: number
        proven_optimal:
          type:
          - boolean
          - 'null'
          description: As in the report's `objective`.
        tests_per_case:
          type:
          - number
          - 'null'
          description: Features asked, on average.
        nodes:
          type:
          - integer
          - 'null'
          description: The size of the stored tree.
        leaves:
          type:
          - integer
          - 'null'
          description: How many of the nodes ask nothing.
        seconds:
          type:
          - number
          - 'null'
          description: The time that the build took.
      required:
      - build
      - error
      - method
      - status
      additionalProperties: false
    Comparison:
      type: object
      properties:
        id:
          type: string
        model:
          type: string
        dataset:
          type:
          - string
          - 'null'
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          description: '`failed` only if every build failed.'
        progress:
          $ref: '#/components/schemas/ComparisonProgress'
        best:
          type:
          - integer
          - 'null'
          description: The version with the least `total` so far. A `training` total ranks last.
        results:
          type: array
          items:
            $ref: '#/components/schemas/ComparedBuild'
        created_at:
          type: string
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
      required:
      - best
      - created_at
      - dataset
      - finished_at
      - id
      - model
      - progress
      - results
      - status
      additionalProperties: false
    ComparisonPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Comparison'
        next:
          type:
          - string
          - 'null'
          description: The next page's `cursor`, or null.
      required:
      - items
      - next
      additionalProperties: false
    Against:
      type: object
      properties:
        model:
          type: string
          pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
          description: The same model by default.
        version:
          default: live
          description: A version number or an alias.
          example: live
          oneOf:
          - type: integer
            minimum: 1
          - type: string
      additionalProperties: false
    EvaluationRequest:
      type: object
      properties:
        dataset:
          type: string
          minLength: 1
          maxLength: 500
          description: The id of an uploaded dataset.
        target:
          type: string
          minLength: 1
          maxLength: 500
          description: The column of actual classes. By default, the version's `target`.
        weight:
          type:
          - string
          - 'null'
          minLength: 1
          maxLength: 500
          description: A column of row weights, or null for none. By default, the version's `weight` if
            the dataset has that column.
        against:
          default: null
          description: A second version, to compare on the same rows.
          anyOf:
          - $ref: '#/components/schemas/Against'
          - type: 'null'
        time_limit:
          type: number
          default: 600.0
          minimum: 0.01
          maximum: 86400.0
          description: Seconds for planning the rows that leave the tree. Past it the job fails.
      required:
      - dataset
      additionalProperties: false
    Performance:
      type: object
      properties:
        recall:
          type: object
          description: The share of each class that is decided rightly. Null if it never occurs.
          additionalProperties:
            type:
            - number
            - 'null'
        asked:
          type: object
          description: The share of cases asked each feature.
          additionalProperties:
            type: number
        tests_per_case:
          type: number
        total:
          type: number
          description: The mean over the rows, by their weights.
        measurement:
          type: number
          description: The part that is paid for features.
        loss:
          type: number
          description: The part that is lost by deciding.
        interval:
          type:
          - array
          - 'null'
          minItems: 2
          maxItems: 2
          description: The 95% interval of `total`. Null if one row has nearly all the weight.
          items:
            type: number
        measurement_interval:
          type:
          - array
          - 'null'
          minItems: 2
          maxItems: 2
          description: The 95% interval of `measurement`. Null if one row has nearly all the weight.
          items:
            type: number
        loss_interval:
          type:
          - array
          - 'null'
          minItems: 2
          maxItems: 2
          description: The 95% interval of `loss`. Null if one row has nearly all the weight.
          items:
            type: number
        confusion:
          type: object
          description: 'Counts of rows, whatever their weight: by actual class, then decision.'
          additionalProperties:
            type: object
            additionalProperties:
              type: integer
      required:
      - asked
      - confusion
      - interval
      - loss
      - loss_interval
      - measurement
      - measurement_interval
      - recall
      - tests_per_case
      - total
      additionalProperties: false
    MeanCosts:
      type: object
      properties:
        total:
          type: number
          description: The mean over the rows, by their weights.
        measurement:
          type: number
          description: The part that is paid for features.
        loss:
          type: number
          description: The part that is lost by deciding.
        interval:
          type:
          - array
          - 'null'
          minItems: 2
          maxItems: 2
          description: The 95% interval of `total`. Null if one row has nearly all the weight.
          items:
            type: number
        measurement_interval:
          type:
          - array
          - 'null'
          minItems: 2
          maxItems: 2
          description: The 95% interval of `measurement`. Null if one row has nearly all the weight.
          items:
            type: number
        loss_interval:
          type:
          - array
          - 'null'
          minItems: 2
          maxItems: 2
          description: The 95% interval of `loss`. Null if one row has nearly all the weight.
          items:
            type: number
      required:
      - interval
      - loss
      - loss_interval
      - measurement
      - measurement_interval
      - total
      additionalProperties: false
    EvaluationResult:
      type: object
      properties:
        recall:
          type: object
          description: The share of each class that is decided rightly. Null if it never occurs.
          additionalProperties:
            type:
            - number
            - 'null'
        asked:
          type: object
          description: The share of cases asked each feature.
          additionalProperties:
            type: number
        tests_per_case:
          type: number
        total:
          type: number
          description: The mean over the rows, by their weights.
        measurement:
          type: number
          description: The part that is paid for features.
        loss:
          type: number
          description: The part that is lost by deciding.
        interval:
          type:
          - array
          - 'null'
          minItems: 2
          maxItems: 2
          description: The 95% interval of `total`. Null if one row has nearly all the weight.
          items:
            type: number
        measurement_interval:
          type:
          - array
          - 'null'
          minItems: 2
          maxItems: 2
          description: The 95% interval of `measurement`. Null if one row has nearly all the weight.
          items:
            type: number
        loss_interval:
          type:
          - array
          - 'null'
          minItems: 2
          maxItems: 2
          description: The 95% interval of `loss`. Null if one row has nearly all the weight.
          items:
            type: number
        confusion:
          type: object
          description: 'Counts of rows, whatever their weight: by actual class, then decision.'
          additionalProperties:
            type: object
            additionalProperties:
              type: integer
        rows:
          type: integer
        against:
          anyOf:
          - $ref: '#/components/schemas/Performance'
          - type: 'null'
        difference:
          description: This version less `against`, row by row. Below 0, this one is cheaper.
          anyOf:
          - $ref: '#/components/schemas/MeanCosts'
          - type: 'null'
        notes:
          type: array
          description: How the rows were read.
          items:
            type: string
      required:
      - against
      - asked
      - confusion
      - difference
      - interval
      - loss
      - loss_interval
      - measurement
      - measurement_interval
      - notes
      - recall
      - rows
      - tests_per_case
      - total
      additionalProperties: false
    Evaluation:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        progress:
          $ref: '#/components/schemas/Progress'
        attempts:
          type: integer
          description: More than 1 after a crash.
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        model:
          type: string
        version:
          type: integer
        against:
          anyOf:
          - $ref: '#/components/schemas/VersionName'
          - type: 'null'
        dataset:
          type: string
        target:
          type: string
        weight:
          type:
          - string
          - 'null'
        result:
          anyOf:
          - $ref: '#/components/schemas/EvaluationResult'
          - type: 'null'
      required:
      - against
      - attempts
      - created_at
      - dataset
      - error
      - finished_at
      - id
      - model
      - progress
      - result
      - started_at
      - status
      - target
      - version
      - weight
      additionalProperties: false
    EvaluationSummary:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        progress:
          $ref: '#/components/schemas/Progress'
        attempts:
          type: integer
          description: More than 1 after a crash.
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        model:
          type: string
        version:
          type: integer
        against:
          anyOf:
          - $ref: '#/components/schemas/VersionName'
          - type: 'null'
        dataset:
          type: string
        target:
          type: string
        weight:
          type:
          - string
          - 'null'
      required:
      - against
      - attempts
      - created_at
      - dataset
      - error
      - finished_at
      - id
      - model
      - progress
      - started_at
      - status
      - target
      - version
      - weight
      additionalProperties: false
    EvaluationSummaryPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/EvaluationSummary'
        next:
          type:
          - string
          - 'null'
          description: The next page's `cursor`, or null.
      required:
      - items
      - next
      additionalProperties: false
    PathStep:
      type: object
      properties:
        outcomes:
          type: array
          description: Of a categorical feature.
          example:
          - 'yes'
          items:
            type: string
        above:
          type:
          - number
          - 'null'
          description: 'Of a number. Null: no lower end.'
        at_most:
          type:
          - number
          - 'null'
          description: 'Of a number. Null: no upper end.'
        feature:
          type: string
      required:
      - feature
      additionalProperties: false
    Branch:
      type: object
      properties:
        outcomes:
          type: array
          description: Of a categorical feature.
          example:
          - 'yes'
          items:
            type: string
        above:
          type:
          - number
          - 'null'
          description: 'Of a number. Null: no lower end.'
        at_most:
          type:
          - number
          - 'null'
          description: 'Of a number. Null: no upper end.'
        node:
          type: integer
          description: The id of the node that it leads to.
          example: 1
      required:
      - node
      additionalProperties: false
    Node:
      type: object
      properties:
        id:
          type: integer
          description: In a whole tree, its place in `nodes`.
          example: 0
        kind:
          type: string
          enum:
          - ask
          - decide
          - plan
          - cut
          description: '`plan` hands over to planning at request time. `cut` lies at `depth`.'
          example: ask
        share:
          type: number
          description: Of cases, or training rows, that come here.
          example: 1
        feature:
          type: string
          description: What is asked.
          example: rash
        unit:
          type: string
        cost:
          type: number
          description: The price here, which is 0 if it was asked further up.
          example: 1
        branches:
          type: array
          items:
            $ref: '#/components/schemas/Branch'
        hidden:
          type: integer
          description: 'Of a cut: how many stored nodes lie below it.'
        decision:
          type: string
        probabilities:
          type: object
          description: Only for a dataset's tree.
          additionalProperties:
            type: number
      required:
      - id
      - kind
      - share
      additionalProperties: false
    Tree:
      type: object
      properties:
        root:
          type: integer
          description: The id of the node that it starts from.
          example: 0
        path:
          type: array
          description: What leads to `root`. Entries for one feature are alternatives.
          items:
            $ref: '#/components/schemas/PathStep'
        cut:
          type: array
          description: The nodes to go on from.
          example: []
          items:
            type: integer
        nodes:
          type: array
          items:
            $ref: '#/components/schemas/Node'
      required:
      - cut
      - nodes
      - path
      - root
      additionalProperties: false
    FhirResource:
      type: object
      properties:
        resourceType:
          type: string
      required:
      - resourceType
      additionalProperties: true
    Health:
      type: object
      properties:
        status:
          type: string
      required:
      - status
      additionalProperties: false
    KeyRequest:
      type: object
      properties:
        name:
          type: string
          default: unnamed
          minLength: 1
          maxLength: 500
          description: Who or what it is for.
        role:
          type: string
          enum:
          - classify
          - build
          - admin
          description: '`build` may do all that `classify` may, and `admin` everything.'
        models:
          type:
          - array
          - 'null'
          default: null
          minItems: 1
          maxItems: 1000
          description: Holds it to these, which need not exist yet. Null means every model.
          items:
            type: string
            pattern: ^[a-z][a-z0-9_-]{0,62}$(?!\n)
        expires_in:
          type:
          - integer
          - 'null'
          default: null
          minimum: 1
          maximum: 316224000
          description: Seconds until it stops working. Null means never.
      required:
      - role
      additionalProperties: false
    NewKey:
      type: object
      properties:
        id:
          type: string
          description: Names it in histories. It is no secret.
        name:
          type: string
        role:
          type: string
          enum:
          - classify
          - build
          - admin
          description: '`build` may do all that `classify` may, and `admin` everything.'
        models:
          type:
          - array
          - 'null'
          description: Null means every model.
          items:
            type: string
        in_force:
          type: boolean
          description: Neither revoked nor expired.
        created_at:
          type: string
          format: date-time
        expires_at:
          type:
          - string
          - 'null'
          format: date-time
        revoked_at:
          type:
          - string
          - 'null'
          format: date-time
        secret:
          type: string
          description: The bearer token. Shown only now.
      required:
      - created_at
      - expires_at
      - id
      - in_force
      - models
      - name
      - revoked_at
      - role
      - secret
      additionalProperties: false
    Key:
      type: object
      properties:
        id:
          type: string
          description: Names it in histories. It is no secret.
        name:
          type: string
        role:
          type: string
          enum:
          - classify
          - build
          - admin
          description: '`build` may do all that `classify` may, and `admin` everything.'
        models:
          type:
          - array
          - 'null'
          description: Null means every model.
          items:
            type: string
        in_force:
          type: boolean
          description: Neither revoked nor expired.
        created_at:
          type: string
          format: date-time
        expires_at:
          type:
          - string
          - 'null'
          format: date-time
        revoked_at:
          type:
          - string
          - 'null'
          format: date-time
      required:
      - created_at
      - expires_at
      - id
      - in_force
      - models
      - name
      - revoked_at
      - role
      additionalProperties: false
    KeyPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Key'
        next:
          type:
          - string
          - 'null'
          description: The next page's `cursor`, or null.
      required:
      - items
      - next
      additionalProperties: false
    SignIn:
      type: object
      properties:
        code:
          type: string
          minLength: 1
          maxLength: 500
          description: What follows `#code=` in the link.
      required:
      - code
      additionalProperties: false
  responses:
    Error400:
      description: The body is not readable JSON, or ended early.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/ProblemDetails'
    Error401:
      description: The key is missing, unknown, expired or revoked.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/ProblemDetails'
    Error403:
      description: The key's role is too low, or it is held to other models.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/ProblemDetails'
    Error404:
      description: There is no such thing.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/ProblemDetails'
    Error409:
      description: Its present state does not allow this.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/ProblemDetails'
    Error410:
      description: The version, or the dataset behind this, was deleted.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/ProblemDetails'
    Error413:
      description: The request is past a size limit.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/ProblemDetails'
    Error414:
      description: The path and query are longer than about 8,000 bytes.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/ProblemDetails'
    Error422:
      description: The content is wrong. `errors` points at each fault.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/ProblemDetails'
          example:
            type: about:blank
            title: Unprocessable Entity
            status: 422
            code: invalid_request
            detail: '/version: Must be a whole number.'
            errors:
            - pointer: /version
              detail: Must be a whole number.
    Error429:
      description: The key has too many jobs queued.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/ProblemDetails'
    OtherError:
      description: Any other error, such as 503 while the database is away.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/ProblemDetails'
  securitySchemes:
    key:
      type: http
      scheme: bearer
