# Copy this to .github/workflows/ in a repository with overrule.yaml, runs/ and baseline.jsonl.
name: Judge gate

on:
  pull_request:
  # A pull request can read main's cache, and then pays only for what it changes.
  push:
    branches: [main]

permissions: {}

# A second push waits for the first, and starts from its verdicts.
concurrency: overrule-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  # This job runs the pull request's judges, so its token cannot write.
  judge:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      code: ${{ steps.compare.outputs.code }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false

      - uses: actions/checkout@v5
        with:
          repository: overrule/overrule
          ref: main # Name a commit here, so that a new version cannot change your gate.
          path: .overrule-source
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: .overrule-source/go.mod
          cache-dependency-path: .overrule-source/go.sum
      - name: Install Overrule
        run: go install -C .overrule-source ./cmd/overrule

      - id: study
        uses: actions/cache/restore@v4
        with:
          path: .overrule
          # Raise the 1 in both lines to start from an empty study.
          key: overrule-1-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: overrule-1-
      - name: Judge
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          overrule import runs
          # 1 means that calls are still due. The gate counts those against the judge.
          overrule judge --budget 20 || [[ $? == 1 ]]
      - if: always() && steps.study.outcome == 'success'
        uses: actions/cache/save@v4
        with:
          path: .overrule
          key: ${{ steps.study.outputs.cache-primary-key }}

      - name: Compare
        id: compare
        if: github.event_name == 'pull_request'
        run: |
          # The baseline is the target branch's, so a pull request cannot replace it.
          git show HEAD^1:baseline.jsonl >"$RUNNER_TEMP/baseline.jsonl"
          code=0
          overrule compare --against "$RUNNER_TEMP/baseline.jsonl" \
            --max-fpr-rise 0.05 --max-tpr-drop 0.1 \
            --format markdown -o "$RUNNER_TEMP/comment.md" || code=$?
          echo "code=$code" >>"$GITHUB_OUTPUT"
      - if: github.event_name == 'pull_request'
        uses: actions/upload-artifact@v4
        with:
          name: comment
          path: ${{ runner.temp }}/comment.md
          overwrite: true

  # This job may write a comment, so it runs none of the repository's code. Make it a required check.
  gate:
    needs: judge
    if: always() && github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v5
        continue-on-error: true
        with:
          name: comment
      - name: Summarise
        run: |
          [[ -s comment.md ]] || echo "Overrule could not compare the judges. The log of the job says why." >comment.md
          cat comment.md >>"$GITHUB_STEP_SUMMARY"
      - name: Comment
        # The token of a pull request from a fork cannot write.
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          MARK: <!-- overrule gate -->
        run: |
          api() { curl --silent --show-error --fail --header "Authorization: Bearer $TOKEN" "$@"; }
          issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues
          method=POST url=$issues/$NUMBER/comments
          for ((page = 1; ; page++)); do
            api "$issues/$NUMBER/comments?per_page=100&page=$page" >page.json
            id=$(jq 'map(select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))))[0].id // empty' page.json)
            [[ -z $id ]] || method=PATCH url=$issues/comments/$id
            [[ -z $id && $(jq length page.json) == 100 ]] || break
          done
          jq --raw-input --slurp '{body: (env.MARK + "\n\n" + .)}' comment.md |
            api --request "$method" --header "Content-Type: application/json" --data-binary @- "$url" >/dev/null
      - name: Fail unless every gate is met
        env:
          CODE: ${{ needs.judge.outputs.code }}
        run: exit "${CODE:-1}"
