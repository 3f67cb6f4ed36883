package secret

import (
	"slices"
	"strings"
	"unicode"
)

var (
	// secretEndings make a word secret wherever it ends with one: token, accesstoken, PGPASSWORD.
	secretEndings = strings.Fields(`token secret password passwd passphrase passcode apikey privatekey secretkey accesskey
		cookie credential authorization sessionid`)
	// secretWords are too short for that: "compass" and "spin" are no secrets.
	secretWords = strings.Fields("auth bearer cred csrf cvv dsn jwt otp pass pin pw pwd salt sid sig signature xsrf")
	// aboutSecret are the last words of names that only describe one: tokenUrl, passwordField, cookieParser.
	aboutSecret = strings.Fields(`age at button count description dir el element endpoint error expiry field file form index
		input kind label length limit message method middleware mode name parser path pattern placeholder prefix regex round
		route router service size state status subject success time timeout title ttl type uri url`)
	// counting are the first words of names that hold a number or a flag: maxTokens, hasPassword.
	counting = strings.Fields("has is max min num total")
	// lookups are the words before "key" where it opens nothing: cacheKey, sortKey.
	lookups = strings.Fields(`by cache child composite config current description event first foreign group index item label
		last lock lookup map meta new next object old parent partition pressed primary prop property public query row sort
		state storage title translation`)
)

// isSecretName reports whether a variable, property, header or parameter of this name holds a secret.
func isSecretName(name string) bool {
	words := wordsOfName(name)
	if len(words) == 0 || slices.Contains(counting, words[0]) || isAmong(words[len(words)-1], aboutSecret) {
		return false
	}
	for i, word := range words {
		endsWith := func(ending string) bool {
			return strings.HasSuffix(word, ending) || strings.HasSuffix(word, ending+"s")
		}
		switch {
		case isAmong(word, secretWords) || slices.ContainsFunc(secretEndings, endsWith):
			return true
		case i > 0 && (word == "key" || word == "keys") && !slices.Contains(lookups, words[i-1]):
			return true
		case i > 0 && word == "id" && words[i-1] == "session":
			return true
		}
	}
	return false
}

// isAmong takes a plural for its singular.
func isAmong(word string, list []string) bool {
	return slices.Contains(list, word) || slices.Contains(list, strings.TrimSuffix(word, "s"))
}

// wordsOfName splits apiKey, API_KEY, x-api-key and APIKey alike, into lower case.
func wordsOfName(name string) (words []string) {
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters, start := []rune(part), 0
		for i := 1; i < len(letters); i++ {
			beforeLower := i+1 < len(letters) && unicode.IsLower(letters[i+1])
			if unicode.IsUpper(letters[i]) && (unicode.IsLower(letters[i-1]) || beforeLower) {
				words, start = append(words, strings.ToLower(string(letters[start:i]))), i
			}
		}
		words = append(words, strings.ToLower(string(letters[start:])))
	}
	return words
}
