package program

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/runtime"
)

const (
	replyExample = "as in 'GET /api/users=@users.json,200ms'"
	maxReply     = 16 << 20
)

var (
	// replyOption is a status, a delay or a failure at the end of a reply.
	replyOption = pattern.Lazy(`,\s*(\d{3}|-?[\d.]+\s*m?s|fail)\s*$`)
	replyStart  = pattern.Lazy(`^(?:([A-Za-z]+)\s+)?((?:/|https?://)[^=]*=)`)
)

// ParseReply reads [METHOD] URL=BODY[,STATUS][,DELAY], where the body is text or @FILE. A file is looked for from dir.
func ParseReply(text, dir string) (runtime.Reply, error) {
	reply := runtime.Reply{Status: http.StatusOK, DelayMs: runtime.UsualReplyMs}
	text = strings.TrimSpace(text)
	start := replyStart().FindStringSubmatchIndex(text)
	if start == nil {
		return reply, fmt.Errorf("write a method, a path or a URL, = and the body, %s", replyExample)
	}
	reply.Method = strings.ToUpper(cmp.Or(strings.TrimSpace(text[:start[4]]), http.MethodGet))
	address, body, ok := cutAddress(text[start[4]:])
	if !ok {
		return reply, errors.New("the query needs = and a body after it, as in 'GET /search?q=tea=@tea.json'")
	}
	_, query, _ := strings.Cut(address, "?")
	if _, err := url.ParseQuery(query); err != nil {
		return reply, fmt.Errorf("the query cannot be read: %w", err)
	}
	reply.URL = strings.TrimSpace(address)
	body, err := cutReplyOptions(body, &reply)
	if err != nil {
		return reply, err
	}
	if path, isFile := strings.CutPrefix(body, "@"); isFile {
		if body, err = readReply(workspace.Absolute(dir, path)); err != nil {
			return reply, fmt.Errorf("%s: %s", path, workspace.Cause(err))
		}
		reply.MediaType = runtime.MediaTypeOf(path)
	}
	if reply.Body = body; reply.MediaType == "" {
		if reply.MediaType = "text/plain"; json.Valid([]byte(body)) {
			reply.MediaType = "application/json"
		}
	}
	return reply, nil
}

// cutAddress finds the = that starts the body. In a query, that is the first which follows a parameter's own.
func cutAddress(text string) (address, body string, ok bool) {
	hasValue := true
	inQuery := false
	for i, r := range text {
		switch {
		case r == '?' && !inQuery, r == '&' && inQuery:
			inQuery, hasValue = true, false
		case r != '=':
		case hasValue || strings.IndexAny(text[i+1:], "@{[") == 0:
			return text[:i], text[i+1:], true
		default:
			hasValue = true
		}
	}
	return "", "", false
}

func cutReplyOptions(body string, reply *runtime.Reply) (string, error) {
	hasStatus := false
	for range 2 {
		match := replyOption().FindStringSubmatch(body)
		if match == nil {
			break
		}
		option := strings.ReplaceAll(match[1], " ", "")
		if strings.HasSuffix(option, "s") {
			delay, err := time.ParseDuration(option)
			if err != nil || delay < 0 || delay.Milliseconds() > math.MaxInt32 {
				return "", fmt.Errorf("%q is not a delay; write one like 200ms or 2s", option)
			}
			reply.DelayMs = float64(delay) / float64(time.Millisecond)
		} else {
			if hasStatus {
				break // the body's own, as in 100,200,404
			}
			hasStatus = true
			if reply.Status, _ = strconv.Atoi(option); option != "fail" && (reply.Status < 200 || reply.Status > 599) {
				return "", fmt.Errorf("%s is not a status from 200 to 599; for a delay, write %sms", option, option)
			}
		}
		body = strings.TrimSuffix(body, match[0])
	}
	return body, nil
}

func readReply(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	raw, err := io.ReadAll(io.LimitReader(file, maxReply+1))
	switch text := syntax.Decode(raw); {
	case err != nil:
		return "", err
	case len(raw) > maxReply:
		return "", fmt.Errorf("a reply may have up to %d MB", maxReply>>20)
	case !utf8.ValidString(text):
		return "", errors.New("a reply must be text, in UTF-8 or UTF-16")
	default:
		return text, nil
	}
}
