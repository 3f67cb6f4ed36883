package secret

import (
	"index/suffixarray"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/runswhen/runswhen/trace"
)

const (
	// shortestSought is the least length at which a secret is looked for within other text.
	shortestSought = 4
	// distinctive is the length from which a match is no accident, even in the middle of a word.
	distinctive = 8
)

// knownSecrets are the strings to hide wherever they stand.
type knownSecrets struct {
	all map[string]bool
	// lengths has the lengths of the secrets that start with each prefix of shortestSought bytes.
	lengths map[string][]int
}

func (h *hider) learn(secret string) {
	secret = strings.TrimSpace(secret)
	secret = secret[len(scheme().FindString(secret)):]
	// After `const token = 'A'` and console.log('A'), every other 'A' may stay.
	if !hasWord(secret) || len(secret) < distinctive && h.public.wasPrinted(secret) {
		return
	}
	// { password: 'Password' } is a label, and AUTH=false a flag.
	if isAmong(strings.ToLower(secret), secretEndings) || slices.Contains(strings.Fields(languageWords), secret) {
		return
	}
	h.known.add(secret)
}

func (k *knownSecrets) add(secret string) {
	if k.all == nil {
		k.all, k.lengths = map[string]bool{}, map[string][]int{}
	}
	k.all[secret] = true
	if len(secret) >= shortestSought && !slices.Contains(k.lengths[secret[:shortestSought]], len(secret)) {
		k.lengths[secret[:shortestSought]] = append(k.lengths[secret[:shortestSought]], len(secret))
	}
}

func (h *hider) learnSpans(text string, secrets []span) {
	for _, secret := range secrets {
		h.learn(secret.of(text))
	}
}

func (k *knownSecrets) in(text string) (found []span) {
	if len(k.lengths) == 0 {
		return nil
	}
	for start := 0; start+shortestSought <= len(text); start++ {
		for _, size := range k.lengths[text[start:start+shortestSought]] {
			end := start + size
			if end > len(text) || !k.all[text[start:end]] {
				continue
			}
			before, _ := utf8.DecodeLastRuneInString(text[:start])
			after, _ := utf8.DecodeRuneInString(text[end:])
			if size >= distinctive || !isWordRune(before) && !isWordRune(after) {
				found = append(found, span{start, end})
			}
		}
	}
	return found
}

// privateTexts are what the program read from outside, and at last the known secrets too.
type privateTexts struct {
	texts []string
	// values are the lines and the values of pairs, and names the names of pairs.
	values, names map[string]bool
	// phrases are the values of several words. Unlike a secret, one may stay in a source: "Not found".
	phrases knownSecrets
	search  *suffixarray.Index
}

// learnPrivate takes the values in a text as secrets, except those that any source might have as well, such as "production".
func (h *hider) learnPrivate(text string) {
	p := &h.private
	if p.texts = append(p.texts, text); p.values == nil {
		p.values, p.names = map[string]bool{}, map[string]bool{}
	}
	h.learnSpans(text, credentialsIn(text, true))
	add := func(value string) {
		p.values[value] = true
		switch {
		case len(value) < distinctive:
		case strings.ContainsAny(value, " \t"):
			p.phrases.add(value)
		case !isPlain(value) && !location().MatchString(value):
			h.learn(value)
		}
	}
	for _, match := range pairStart().FindAllStringSubmatch(text, -1) {
		p.names[match[1]] = isName(match[1])
	}
	for each := range pairsIn(text) {
		add(each.value.of(text))
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); !strings.ContainsAny(line, `"<`) {
			add(line)
		}
		// A value without quotes may have spaces and brackets: PASSWORD=open (sesame)
		if at := strings.IndexAny(line, ":="); at > 0 && !strings.ContainsAny(line[:at], `"{`) && isSecretName(line[:at]) {
			h.learn(strings.Trim(line[at+1:], ` "'`))
		}
	}
}

func (p *privateTexts) index(secrets map[string]bool) {
	if all := slices.AppendSeq(p.texts, maps.Keys(secrets)); len(all) > 0 {
		p.search = suffixarray.New([]byte(strings.Join(all, "\x00")))
	}
}

func (p *privateTexts) has(piece string) bool {
	return p.search != nil && len(p.search.Lookup([]byte(piece), 1)) > 0
}

// isWary reports whether the run touched anything secret, of which any computed string may then be made.
func (h *hider) isWary() bool { return h.UnknownReads || h.private.search != nil }

// publicWords are what the saved trace shows anyway: the output, and the sources once they are masked.
type publicWords struct {
	words, literals map[string]bool
	output          [][]trace.Output
	// unread are texts whose words are not in words yet. Most runs never ask for them.
	unread  []string
	printed *suffixarray.Index
}

// mostPrinted bounds the bytes of output that are searched. Leaving some out can only hide more.
const mostPrinted = 1 << 20

// languageWords are in previews whatever the source says.
const languageWords = "true false null undefined NaN Infinity empty function Object Array"

func (p *publicWords) readOutput() {
	if p.printed != nil {
		return
	}
	var printed []byte
	for _, output := range p.output {
		for i := 0; i < len(output) && len(printed) < mostPrinted; i++ {
			written := output[i].Written()
			printed = append(printed, written[:min(len(written), mostPrinted)]...)
		}
	}
	p.printed, p.unread = suffixarray.New(printed), append(p.unread, string(printed))
}

func (p *publicWords) wasPrinted(text string) bool {
	p.readOutput()
	return len(p.printed.Lookup([]byte(text), 1)) > 0
}

func (p *publicWords) has(word string) bool {
	if p.words == nil {
		p.readOutput()
		p.words = map[string]bool{}
		for _, text := range append(p.unread, languageWords) {
			for each := range wordsIn(text) {
				p.words[strings.ToLower(each.of(text))] = true
			}
		}
	}
	return p.words[strings.ToLower(word)]
}

// isExplained reports whether a word tells nothing new: it is public, or that with a counter as in user12, or a number
// that the program did not read.
func (h *hider) isExplained(word string) bool {
	const longestCounter, longestTime = 3, 13
	if h.public.has(word) {
		return true
	}
	if isDigits(word) {
		return len(word) <= longestCounter || len(word) <= longestTime && !h.private.has(word) && !h.UnknownReads
	}
	stem := strings.Trim(word, "0123456789")
	return len(word)-len(stem) <= longestCounter && h.public.has(stem) && !h.private.has(word)
}
