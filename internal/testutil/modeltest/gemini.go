package modeltest

import "github.com/go-json-experiment/json/jsontext"

func geminiWhole(r Response, req Request) object {
	var parts []object
	if r.Reasoning != "" {
		parts = append(parts, object{"text": r.Reasoning, "thought": true})
	}
	if r.Text != "" {
		parts = append(parts, object{"text": r.Text})
	}
	for _, call := range r.ToolCalls {
		function := object{"name": call.Name, "args": jsontext.Value(call.Arguments)}
		parts = append(parts, object{"functionCall": function})
	}
	finish := [...]string{Stop: "STOP", Length: "MAX_TOKENS", Refusal: "SAFETY"}[r.Finish]
	candidate := object{
		"index": 0, "content": object{"role": "model", "parts": parts}, "finishReason": finish,
	}
	if r.Searched {
		candidate["groundingMetadata"] = object{"webSearchQueries": []string{"the answer"}}
	}
	if r.Top != nil {
		chosen, top := r.alternatives("logProbability")
		candidate["logprobsResult"] = object{
			"chosenCandidates": []object{chosen},
			"topCandidates":    []object{{"candidates": top}},
		}
	}
	whole := object{"candidates": []object{candidate}, "modelVersion": req.Model}
	if t := r.Tokens; !r.NoUsage {
		whole["usageMetadata"] = object{
			"promptTokenCount":        t.Input,
			"cachedContentTokenCount": t.Cached,
			"candidatesTokenCount":    t.Output - t.Reasoning,
			"thoughtsTokenCount":      t.Reasoning,
			"totalTokenCount":         t.Input + t.Output,
		}
	}
	return whole
}

func geminiEvents(r Response, req Request) []object { return []object{geminiWhole(r, req)} }
