# This file makes its folder an Overrule study. "overrule judge" runs the judges
# that are declared here; the built-in judge self-report needs no entry.
# "overrule judge --model PROVIDER/NAME" adds an LLM judge, at the end of this file.
# To use an example, copy it under the one line "judges:", and remove the "# " that
# starts each of its lines.
# "overrule doctor" checks the file, and docs/reference/configuration.md lists every key.
# docs/reference/providers.md has entries for Azure OpenAI, Bedrock, Vertex, OpenRouter and vLLM.

# judges:
#   strict:
#     model: openai/gpt-6-astra            # or anthropic/, google/, vertex/, openrouter/, ollama/
#     prompt: strict                       # plain, strict, checklist, or a file of your own
#     effort: high
#     reply: {structured: true}            # the API's own structured output
#     price: {input: 1, output: 1}         # placeholders: put in yours, in USD per million tokens
#
#   local:
#     model: openai/my-model
#     base_url: http://127.0.0.1:8080/v1   # any OpenAI-compatible server
#     api_key_env: MY_KEY                  # the name of a variable, never the key itself
#     headers_env: {X-Team: TEAM_TOKEN}    # a header, and the variable that holds its value
#     extra_body: {top_p: 0.9}             # merged into each request
#     vision: false                        # skip the runs that have screenshots
#
#   rubric:
#     model: openai/my-model
#     criteria:                            # one call; the score is the weighted share that is met
#       done: {weight: 3, ask: "Was the order refunded?"}
#       polite: {weight: 1, ask: "Was it polite?"}
#
#   likely:
#     kind: reward                         # the model's probability of answering yes
#     model: openai/my-model
#     base_url: http://127.0.0.1:8080/v1
#
#   rm:
#     kind: reward
#     url: http://127.0.0.1:8000/classify
#     scorer: classify                     # or pooling, or endpoint for a server of your own
#     range: [0, 1]
#     threshold: 0.7
#
#   mine:
#     kind: command
#     command: [python3, judge.py]         # reads the evidence as JSON, prints {"verdict":"pass"}
#
#   codex:
#     kind: agent                          # a vendor's CLI in a sandbox
#     harness: codex
#     model: openai/gpt-6-astra
#
# "overrule record TASKS" runs an agent on an application and checks each outcome.
#
# environment:
#   url: http://127.0.0.1:8000/
#   reset: [./reset.sh]                    # before each episode
#
# agents:
#   mine:
#     command: [python3, agent.py]
#     browser: true                        # Chromium, over MCP at $OVERRULE_MCP_URL
#
# checkers:
#   profile_email_equals:                  # or file, http, dom or command
#     database: app.db
#     sql: SELECT email FROM profiles WHERE id = :id
#
# readers:                                 # for "overrule claims --reader small"
#   small:
#     model: openai/gpt-6-mini

# reviewers:                               # for "overrule audit run": three model families
#   first: {model: openai/gpt-6-astra}
#   second: {model: anthropic/my-claude, family: claude}
#   third: {model: google/my-gemini, family: gemini}
