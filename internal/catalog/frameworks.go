package catalog

import "github.com/runswhen/runswhen/internal/syntax"

const (
	appInstance     = "server.App#"
	webSocketServer = "ws.Server#"
	ioServer        = "socket.io.Server#"
	ioSocket        = "socket.io.Socket#"
	httpVerbs       = "get post put patch delete head options all"
)

// addServers adds the web frameworks. Their applications and routers register handlers through
// methods of the same names, so one instance stands for them all.
func (t *table) addServers() {
	t.host = syntax.Node
	t.instance(appInstance, EmitterInstance)
	route := API{Role: Route, When: Request, Callbacks: Every, Repeats: true, Returns: receiver}
	route.Params = []string{requestInstance, responseInstance}
	t.add(appInstance, httpVerbs+" del use route param setErrorHandler setNotFoundHandler onError notFound", route)
	t.add(appInstance, "addHook", API{
		Role: Listen, When: Listener, Callbacks: Last, Repeats: true, Returns: receiver,
		Subject: "runs as a hook · each time Fastify comes to that stage, which goes on only once the hook has ended",
	})
	plugin := decided(First, "runs after sync code · plugin, once Fastify has loaded the plugins before it")
	plugin.Repeats, plugin.Params, plugin.Returns = false, []string{appInstance}, receiver
	t.add(appInstance, "register", plugin)
	t.add(appInstance, "ready after", decided(First, "runs once the plugins have loaded · Fastify loads them after sync code"))
	t.add(appInstance, "inject", decided(Second, "runs after sync code · once the injected request has its reply"))
	t.add(responseInstance, "format", API{Held: holding(AnyKey, API{When: Now, Subject: "if it is the best match for the request"})})
	t.add(responseInstance, "sendFile download", decided(Second|Third, "runs once the file is sent · or once that has failed"))
	t.mark(OrData, responseInstance, "sendFile download")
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
}
