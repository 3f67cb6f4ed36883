package catalog

// addDevices adds the browser's APIs that give a promise. TypeScript's own declarations of them are not read.
func (t *table) addDevices() {
	const media, peer, registration, cache = "HTMLMediaElement#", "RTCPeerConnection#", "ServiceWorkerRegistration#", "Cache#"
	t.instance(media, elementInstance)
	t.add(media, "play", pending)
	t.add("", "Audio", API{Returns: media})
	t.addTypes("globalThis", "HTMLMediaElement HTMLVideoElement HTMLAudioElement", media)
	t.add(elementInstance, "requestFullscreen", pending)
	t.add("document", "exitFullscreen", pending)

	t.instance(peer, TargetInstance)
	t.add("", "RTCPeerConnection", API{Returns: peer})
	t.add(peer, "createOffer createAnswer setLocalDescription setRemoteDescription addIceCandidate getStats", pending.orCallback(Unknown))

	t.add("navigator", "mediaDevices serviceWorker", API{base: t.rows[TargetInstance]})
	t.add("navigator.mediaDevices", "getUserMedia getDisplayMedia enumerateDevices", pending)
	t.add(registration, "update unregister showNotification", pending)
	t.add(registration, "pushManager", API{})
	t.add(registration+"pushManager", "subscribe getSubscription", pending)
	t.add("navigator.serviceWorker", "register getRegistration", pending.giving(registration))
	t.add("navigator", "permissions wakeLock", API{})
	t.add("navigator.permissions", "query", pending)
	t.add("navigator.wakeLock", "request", pending)
	t.add("navigator", "share", pending)

	t.add(cache, "match matchAll keys", pending)
	t.add(cache, "add addAll put delete", pendingChange)
	t.add("", "caches", API{})
	t.add("caches", "open", pending.giving(cache))
	t.add("caches", "match has keys", pending)
	t.add("caches", "delete", pendingChange)
}
