package browser

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const instructions = `These tools operate a web browser that is already open on the application. Call look first.
Each tool returns the screen: its text, with every control as [number] role "label", and a screenshot.
When you have finished or cannot go on, call done once.`

type (
	lookInput  struct{}
	clickInput struct {
		Element int `json:"element" jsonschema:"the control's number on the screen"`
	}
	typeInput struct {
		Element int    `json:"element" jsonschema:"the field's number on the screen"`
		Text    string `json:"text" jsonschema:"the field's new content"`
		Submit  bool   `json:"submit,omitempty" jsonschema:"press Enter afterwards"`
	}
	selectInput struct {
		Element int    `json:"element" jsonschema:"the list's number on the screen"`
		Option  string `json:"option" jsonschema:"the option's label"`
	}
	scrollInput struct {
		Direction string `json:"direction" jsonschema:"up, down, left or right"`
		Element   int    `json:"element,omitempty" jsonschema:"a control inside the pane to scroll; the page by default"`
	}
	navigateInput struct {
		URL string `json:"url" jsonschema:"a path or address within the application"`
	}
	doneInput struct {
		Succeeded bool   `json:"succeeded" jsonschema:"whether the task was accomplished"`
		Summary   string `json:"summary" jsonschema:"your final message to the user, with the answer if a question was asked"`
	}
)

func (lookInput) action() Action     { return Action{Tool: Look} }
func (in clickInput) action() Action { return Action{Tool: Click, Element: in.Element} }
func (in typeInput) action() Action {
	return Action{Tool: Type, Element: in.Element, Text: in.Text, Submit: in.Submit}
}
func (in selectInput) action() Action {
	return Action{Tool: Select, Element: in.Element, Text: in.Option}
}
func (in scrollInput) action() Action {
	return Action{Tool: Scroll, Element: in.Element, Text: in.Direction}
}
func (in navigateInput) action() Action { return Action{Tool: Navigate, Text: in.URL} }

// Serve offers the session's tools over streamable HTTP, on loopback and at a
// path that cannot be guessed, until stop is called. Actions run under ctx and
// not under their request, so an agent that hangs up loses no step.
func (s *Session) Serve(ctx context.Context) (address string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	tools := s.tools(ctx)
	path := "/" + rand.Text() + "/mcp"
	mux := http.NewServeMux()
	mux.Handle(path, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server {
		s.contacted.Store(true)
		return tools
	}, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}))
	server := &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String() + path, func() { _ = server.Close() }, nil
}

func (s *Session) tools(ctx context.Context) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "browser", Version: "1"},
		&mcp.ServerOptions{Instructions: instructions})
	addAction[lookInput](ctx, server, s, "Show the screen as it is now.")
	addAction[clickInput](ctx, server, s, "Click a link, button, checkbox or other control.")
	addAction[typeInput](ctx, server, s, "Replace the content of a text field.")
	addAction[selectInput](ctx, server, s, "Choose an option of a drop-down list.")
	addAction[scrollInput](ctx, server, s, "Scroll by most of a screen.")
	addAction[navigateInput](ctx, server, s, "Load another page of the application.")
	done := &mcp.Tool{
		Name:        Done,
		Description: "End the task, and say whether it succeeded. Nothing can be done afterwards.",
	}
	mcp.AddTool(server, done,
		func(_ context.Context, _ *mcp.CallToolRequest, in doneInput) (*mcp.CallToolResult, any, error) {
			content := []mcp.Content{&mcp.TextContent{Text: "The task has ended."}}
			return &mcp.CallToolResult{Content: content}, nil, s.Done(in.Succeeded, in.Summary)
		})
	return server
}

func addAction[In interface{ action() Action }](
	ctx context.Context, server *mcp.Server, s *Session, description string,
) {
	var zero In
	mcp.AddTool(server, &mcp.Tool{Name: zero.action().Tool, Description: description},
		func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
			screen, err := s.Do(ctx, in.action())
			result := &mcp.CallToolResult{IsError: err != nil}
			if err != nil {
				result.Content = []mcp.Content{&mcp.TextContent{Text: "Error: " + err.Error()}}
			}
			if screen.PNG != nil {
				result.Content = append(result.Content,
					&mcp.TextContent{Text: screen.Text},
					&mcp.ImageContent{Data: screen.PNG, MIMEType: "image/png"})
			}
			return result, nil, nil
		})
}
