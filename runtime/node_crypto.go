package runtime

import (
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/md5"
	"crypto/pbkdf2"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"hash"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/dop251/goja"
	"golang.org/x/crypto/ripemd160" //nolint:staticcheck // programs may ask for it, as for MD5
	"golang.org/x/crypto/scrypt"
)

var hashFunctions = map[string]func() hash.Hash{
	"md5":        md5.New,
	"ripemd160":  ripemd160.New,
	"sha1":       sha1.New,
	"sha224":     sha256.New224,
	"sha256":     sha256.New,
	"sha384":     sha512.New384,
	"sha512":     sha512.New,
	"sha512-224": sha512.New512_224,
	"sha512-256": sha512.New512_256,
	"sha3-224":   func() hash.Hash { return sha3.New224() },
	"sha3-256":   func() hash.Hash { return sha3.New256() },
	"sha3-384":   func() hash.Hash { return sha3.New384() },
	"sha3-512":   func() hash.Hash { return sha3.New512() },
}

// The natives behind crypto. An algorithm is one of hashNames(), and the others return an ArrayBuffer.
func init() {
	registerNatives(map[string]native{
		"hashNames": func(r *realm, _ goja.FunctionCall) goja.Value {
			return r.stringArray(slices.Sorted(maps.Keys(hashFunctions)))
		},
		// digest(algorithm, data)
		"digest": deriving(func(a nativeArguments) ([]byte, error) { return sum(a.hash(0)(), a.bytes(1)) }),
		// hmac(algorithm, key, data)
		"hmac": deriving(func(a nativeArguments) ([]byte, error) { return sum(hmac.New(a.hash(0), a.bytes(1)), a.bytes(2)) }),
		// pbkdf2(algorithm, password, salt, iterations, length)
		"pbkdf2": deriving(func(a nativeArguments) ([]byte, error) {
			return pbkdf2.Key(a.hash(0), string(a.bytes(1)), a.bytes(2), a.integer(3), a.integer(4))
		}),
		// scrypt(password, salt, N, r, p, length)
		"scrypt": deriving(func(a nativeArguments) ([]byte, error) {
			return scrypt.Key(a.bytes(0), a.bytes(1), a.integer(2), a.integer(3), a.integer(4), a.integer(5))
		}),
		// hkdf(algorithm, key, salt, info, length)
		"hkdf": deriving(func(a nativeArguments) ([]byte, error) {
			return hkdf.Key(a.hash(0), a.bytes(1), a.bytes(2), string(a.bytes(3)), a.integer(4))
		}),
		// randomBytes(length) gives the same bytes in every run.
		"randomBytes": deriving(func(a nativeArguments) ([]byte, error) {
			state := stateOf[randomState](a.realm)
			if state.stream == nil {
				state.stream = rand.NewChaCha8([32]byte{})
			}
			data := make([]byte, a.integer(0))
			_, err := state.stream.Read(data)
			return data, err
		}),
	})
}

type randomState struct {
	stream *rand.ChaCha8
}

func (a nativeArguments) hash(index int) func() hash.Hash { return hashFunctions[a.text(index)] }

func deriving(derive func(nativeArguments) ([]byte, error)) native {
	return func(r *realm, call goja.FunctionCall) goja.Value {
		data, err := derive(nativeArguments{r, call})
		if err != nil {
			panic(r.newError("Error", err.Error()))
		}
		return r.arrayBuffer(data)
	}
}

func sum(digester hash.Hash, data []byte) ([]byte, error) {
	_, err := digester.Write(data)
	return digester.Sum(nil), err
}
