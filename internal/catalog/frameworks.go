package catalog

import "github.com/runswhen/runswhen/internal/syntax"

const (
	appInstance       = "server.App#"
	webSocketServer   = "ws.Server#"
	componentInstance = "react.Component#"
	httpVerbs         = "get post put patch delete head options all"
)

// addServers adds the web frameworks. Their applications and routers register handlers through
// methods of the same names, so one instance stands for them all.
func (t *table) addServers() {
	t.host = syntax.Node
	t.instance(appInstance, EmitterInstance)
	route := API{Role: Route, When: Request, Callbacks: Every, Repeats: true, Returns: receiver}
	route.Params = []string{requestInstance, responseInstance}
	t.add(appInstance, httpVerbs+" del use route param setErrorHandler setNotFoundHandler onError notFound", route)
	t.add(appInstance, "addHook", API{Role: Listen, When: Listener, Callbacks: Last, Repeats: true, Returns: receiver})
	t.add(appInstance, "register", API{Callbacks: First, Params: []string{appInstance}, Returns: receiver})
	t.add(appInstance, "basePath withTypeProvider", API{Returns: receiver})
	listen := listening
	listen.Returns = serverInstance
	t.add(appInstance, "listen", listen)
	// Hono's handlers get a context, which has the request.
	t.add(requestInstance, "req", API{})
	t.add(requestInstance+"req", "json text arrayBuffer blob formData parseBody", API{Promise: true, Subject: "has read the body"})
	// On an unknown receiver, these are routes only where its name says so: see naming.Router.
	t.add("#", httpVerbs+" use route", API{Role: Route, When: Request, Callbacks: Every, Repeats: true})

	app := API{Returns: appInstance}
	for module, constructors := range map[string]string{
		"express": "Router", "fastify": "fastify Fastify", "koa": "Koa", "@koa/router": "Router",
		"koa-router": "Router", "hono": "Hono", "connect": "", "polka": "", "restify": "createServer",
	} {
		t.addPackage(module, app)
		t.add(module, constructors, app)
	}
	for _, module := range []string{"fastify-plugin", "express-async-handler"} {
		t.addPackage(module, API{Role: Identity})
	}
	t.addPackage("@nestjs/common", API{})
	t.add("@nestjs/common", "Get Post Put Patch Delete Head Options All Sse", API{Role: RouteDecorator})
	t.addPackage("@nestjs/websockets", API{})
	t.add("@nestjs/websockets", "SubscribeMessage", API{Role: RouteDecorator})

	t.instance(webSocketServer, EmitterInstance)
	t.addPackage("ws", API{Returns: EmitterInstance})
	t.alias("ws", "WebSocket", "ws")
	t.add("ws", "WebSocketServer Server", API{Returns: webSocketServer})
	t.addPackage("socket.io", API{Returns: webSocketServer})
	t.add("socket.io", "Server", API{Returns: webSocketServer})
}

// addUserInterfaces adds React and Vue. A Framework row's Subject is the whole answer.
func (t *table) addUserInterfaces() {
	t.host = syntax.Browser
	framework := func(subject string) API {
		return API{When: Framework, Callbacks: First, Repeats: true, Subject: subject}
	}
	t.addPackage("react", API{})
	t.add("react", "useEffect", framework("runs after render · effect, once React has committed this render, usually after the paint"))
	t.add("react", "useLayoutEffect", framework("runs after render · layout effect, once React has changed the DOM and before the paint, which it holds up"))
	t.add("react", "useInsertionEffect", framework("runs after render · insertion effect, while React commits and before any layout effect"))
	t.add("react", "useMemo", API{When: Now, Callbacks: First, Subject: "on the first render and whenever a dependency has changed"})
	t.add("react", "useCallback useEffectEvent memo forwardRef", API{Role: Identity})
	t.add("react", "startTransition", API{When: Now, Callbacks: First})
	setState := framework("runs now or during the next render · React calls an updater when it works out the new state")
	setState.Role = SetState
	t.add("react.State#", "1", setState)
	t.add("react", "useState", API{When: Now, Callbacks: First, Returns: "react.State#", Subject: "on the first render only"})
	t.add("react", "useReducer", API{Returns: "react.State#"})
	t.add("react", "Component PureComponent", API{Returns: componentInstance})
	t.add(componentInstance, "setState", setState)
	t.addPackage("react-dom", API{})
	t.add("react-dom", "flushSync", API{When: Now, Callbacks: First})

	t.addPackage("vue", API{})
	nextTick := API{When: Microtask, Callbacks: First, Promise: true, Subject: "once Vue has applied its pending updates to the DOM"}
	t.add("vue", "nextTick", nextTick)
	t.add("#", "$nextTick", nextTick)
	t.add("vue", "onMounted", framework("runs after render · hook, once Vue has put the component into the DOM"))
	t.add("vue", "onUpdated", framework("runs after render · hook, each time Vue has updated the component's DOM"))
	t.add("vue", "onUnmounted", framework("runs later · hook, once Vue has removed the component"))
	t.add("vue", "watchEffect", framework("runs now, and again later · by default Vue calls it at once, then in a microtask after a value that it read changes"))
	t.add("vue", "computed", framework("runs on demand · Vue calls it when the value is read and a dependency has changed"))
	watch := framework("runs after a change · by default in a microtask, before Vue updates the component; with `immediate`, now as well")
	watch.Callbacks = Second
	t.add("vue", "watch", watch)
}
