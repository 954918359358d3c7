package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.assemble.ApiAccess;
import io.github.mcpgraft.internal.assemble.Assembler;
import io.github.mcpgraft.internal.model.Conversion;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.runtime.NativeServer;
import io.github.mcpgraft.internal.spec.CatalogueSpec;
import io.github.mcpgraft.internal.spec.EntryKind;
import io.github.mcpgraft.internal.spec.EnvelopeSpec;
import io.github.mcpgraft.internal.spec.OutputRule;
import io.github.mcpgraft.internal.spec.OutputRule.Action;
import io.github.mcpgraft.internal.spec.Section;
import io.github.mcpgraft.internal.spec.ServerSpec;
import io.github.mcpgraft.internal.spec.ServerSpec.Identity;
import io.github.mcpgraft.internal.spec.TransportSpec;
import io.github.mcpgraft.internal.toolfile.ToolFile;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.AbstractMap.SimpleEntry;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An MCP server inside this JVM. Begin with {@link #sync} or {@link #async}.
 *
 * <pre>{@code
 * McpServer server =
 *     McpServer.sync(new HttpServerTransport(8090))
 *         .apiKey("alice", System.getenv("ALICE_KEY"))
 *         .tools(new OrderTools())
 *         .register();
 * server.start();
 * }</pre>
 */
public final class McpServer implements AutoCloseable {
  static {
    ApiAccess.install(new PackageAccess());
  }

  private final NativeServer server;
  private final Assembler assembler;
  private final Controls controls;
  private final Catalogue catalogue;

  private McpServer(Assembler assembler, NativeServer server) {
    this.assembler = assembler;
    this.server = server;
    this.controls = new Controls(server);
    this.catalogue = new Catalogue(assembler, server);
  }

  /** A server whose callers wait for each result. */
  public static Builder sync(ServerTransport transport) {
    return new Builder(transport, false);
  }

  /** A server for long work: its tools run as MCP tasks for clients that support tasks. */
  public static Builder async(ServerTransport transport) {
    return new Builder(transport, true);
  }

  /**
   * Returns once the server is serving. A server on stdio or its own port then keeps the JVM alive
   * until it is closed.
   *
   * @throws IllegalStateException if the transport cannot start, as when its port is taken
   */
  public void start() {
    server.start();
  }

  /** The port that the server listens on, once started; 0 on stdio and in a container. */
  public int port() {
    return server.port();
  }

  /** Switches and figures for those who operate the server. */
  public Controls controls() {
    return controls;
  }

  /** Adds and removes tools, resources and prompts while the server runs. */
  public Catalogue catalogue() {
    return catalogue;
  }

  /** What the server lays open, one fact a line: tools, inputs, outputs and guards. */
  public String surface() {
    return assembler.surface();
  }

  /**
   * Blocks until the server has closed, which on stdio it does by itself when input ends. An
   * interrupt ends the wait, and stays set.
   */
  public void awaitClose() {
    server.awaitClose();
  }

  /**
   * Takes no more calls, lets running ones finish, and ends the server's threads. From inside a
   * tool it returns at once, and the server closes after that call.
   */
  @Override
  public void close() {
    server.close();
  }

  /**
   * Records a server's tools and settings. Nothing takes effect until {@link #register()}, which
   * reports every bad setting at once.
   *
   * <pre>{@code
   * McpServer.sync(new HttpServerTransport(8090))
   *     .apiKey("alice", System.getenv("ALICE_KEY"))
   *     .allowWrites("alice")
   *     .readOnlyTools(orders, "findOrder")
   *     .tool("cancel_order", orders, "cancel", tool -> tool.destructive())
   *     .hide(Customer.class, "internalNote")
   *     .register();
   * }</pre>
   *
   * <p><b>Callers.</b> Where a method takes callers' names, {@code alice} means that name from any
   * authenticator, and {@code key:alice}, {@code oauth:alice} or {@code host:alice} from that one.
   * {@code *} means every caller but {@code anonymous}, and {@code oauth:*} all from one.
   *
   * <p><b>Users.</b> Old code without a user often applies no row filter, so where Spring Security,
   * Shiro or EJB is present one of {@link #runAs}, {@link #applicationLogin()} and {@link
   * #noHostIdentity} must be chosen.
   *
   * <p><b>Values.</b> A rule for a class also holds for its subclasses. A rule for {@code
   * Object.class} holds for every property and map key of that name.
   *
   * <p><b>Limits.</b> Past one, the caller gets a quick, clear refusal. The last quarter of each is
   * kept for callers who hold little, so that none can shut out another.
   */
  public static final class Builder {
    private static final int SMALLEST_RESULT_BYTES = 2000;

    final ServerSpec spec;
    final CatalogueSpec catalogue = new CatalogueSpec();

    private Builder(ServerTransport transport, boolean async) {
      spec =
          new ServerSpec(
              (TransportSpec) Objects.requireNonNull(transport, "transport").link(), async);
    }

    /**
     * Checks everything, and makes a server that is ready to start.
     *
     * @throws IllegalStateException with every problem found and its fix
     */
    public McpServer register() {
      if (spec.frozen) {
        throw new IllegalStateException("A builder makes one server. Begin a new one.");
      }
      ToolFile file = spec.toolFile.path == null ? null : new ToolFile(this);
      spec.toolFile.overrides.run();
      Assembler assembler = new Assembler(spec);
      try {
        Supplier<NativeServer> opening = () -> assembler.open(catalogue, Controls::new);
        return new McpServer(
            assembler, file == null ? opening.get() : file.open(assembler, opening));
      } finally {
        // A builder that is kept must not keep the objects of tools that are later removed.
        catalogue.entries.clear();
      }
    }

    // Tools. Nothing is exposed unless it is annotated or named.

    /**
     * Exposes the {@link Tool} methods of these objects, which may be proxies. Their {@link
     * McpResource} and {@link McpPrompt} methods come along.
     */
    public Builder tools(Object... objects) {
      return record(() -> catalogue.annotated(EntryKind.TOOL, objects));
    }

    /** Exposes methods that change nothing, each as a tool of its own name. */
    public Builder readOnlyTools(Object object, String... methodNames) {
      for (String methodName : methodNames) {
        tool(methodName, object, methodName, ToolBuilder::readOnly);
      }
      return this;
    }

    /**
     * Exposes one method. The tool must say {@code readOnly()}, {@code writes()} or {@code
     * destructive()}.
     */
    public Builder tool(
        String name, Object object, String methodName, Consumer<ToolBuilder> settings) {
      return record(
          () -> catalogue.method(name, object, methodName, ToolBuilder.recording(settings)));
    }

    /** Adds a tool whose arguments a hand-written JSON Schema describes. */
    public Builder tool(
        String name, String inputSchema, ToolHandler handler, Consumer<ToolBuilder> settings) {
      return record(
          () -> catalogue.tool(name, inputSchema, handler, ToolBuilder.recording(settings)));
    }

    /**
     * Exposes one of the application's HTTP endpoints. A call goes the whole way that a browser's
     * request goes, through every filter and check, as the caller's own user. The tool must say
     * {@code readOnly()}, {@code writes()} or {@code destructive()}.
     *
     * @param endpoint a method and a path inside the context path, such as {@code GET /orders/{id}}
     */
    public Builder endpoint(String name, String endpoint, Consumer<ToolBuilder> settings) {
      return record(() -> catalogue.endpoint(name, endpoint, ToolBuilder.recording(settings)));
    }

    /**
     * Sends a header with each request to an endpoint, such as a token that the application issues
     * for the caller. Null refuses the call.
     */
    public Builder endpointHeader(String name, Function<McpContext, String> value) {
      return issue("endpointHeader", spec.web.headers, name, value);
    }

    /** As {@link #endpointHeader}, for a cookie. */
    public Builder endpointCookie(String name, Function<McpContext, String> value) {
      return issue("endpointCookie", spec.web.cookies, name, value);
    }

    /** Lets every caller try the endpoints that write, so that the application's checks decide. */
    public Builder applicationDecidesWrites() {
      return record(() -> spec.web.decidesWrites = true);
    }

    /**
     * Finds endpoints in this {@code ServletContext} or Spring context. The Spring and WAR entry
     * points pass the application's own.
     */
    public Builder webApplication(Object context) {
      return add("webApplication", spec.web.contexts, context);
    }

    /** Finds endpoints in JAX-RS classes that are neither beans nor in {@code WEB-INF/classes}. */
    public Builder resourceClasses(Class<?>... types) {
      return record(() -> spec.web.resourceClasses.addAll(Arrays.asList(types)));
    }

    /** Adds settings to a tool that is exposed elsewhere, such as an annotated one. */
    public Builder configure(String toolName, Consumer<ToolBuilder> settings) {
      return record(
          () -> catalogue.amend(EntryKind.TOOL, toolName, ToolBuilder.recording(settings)));
    }

    /**
     * Takes tools and settings from a YAML file, in which a key is a builder method's name. It is
     * applied after the code, and again whenever it changes.
     */
    public Builder toolFile(Path file) {
      checkOpen();
      if (spec.engine.given("toolFile", file)
          && spec.engine.holds(spec.toolFile.path == null, "A server has one toolFile(...).")) {
        spec.toolFile.path = file.toAbsolutePath();
      }
      return this;
    }

    /** Lets the {@link #toolFile} name this object. Spring's beans have their names already. */
    public Builder bean(String name, Object object) {
      checkOpen();
      if (spec.engine.given("bean", name) && spec.engine.given("bean", object)) {
        spec.toolFile.namedBeans.put(name, object);
      }
      return this;
    }

    // Resources, prompts, and what the server says of itself.

    /**
     * Offers the {@link McpResource} methods of these objects, and any {@link McpPrompt} methods.
     */
    public Builder resources(Object... objects) {
      return record(() -> catalogue.annotated(EntryKind.RESOURCE, objects));
    }

    /**
     * Offers the {@link McpPrompt} methods of these objects, and any {@link McpResource} methods.
     */
    public Builder prompts(Object... objects) {
      return record(() -> catalogue.annotated(EntryKind.PROMPT, objects));
    }

    /**
     * Offers a resource, or a template of resources. The handler gets the template's variables, and
     * returns what an {@link McpResource} method may.
     */
    public Builder resource(
        String name, String uri, ToolHandler handler, Consumer<ResourceBuilder> settings) {
      return record(
          () -> catalogue.resource(name, uri, handler, ResourceBuilder.recording(settings)));
    }

    /** Offers a prompt. The handler returns what an {@link McpPrompt} method may. */
    public Builder prompt(String name, ToolHandler handler, Consumer<PromptBuilder> settings) {
      return record(() -> catalogue.prompt(name, handler, PromptBuilder.recording(settings)));
    }

    /** Adds settings, such as a completer, to an annotated resource of this name. */
    public Builder configureResource(String name, Consumer<ResourceBuilder> settings) {
      return record(
          () -> catalogue.amend(EntryKind.RESOURCE, name, ResourceBuilder.recording(settings)));
    }

    /** Adds settings, such as a completer, to an annotated prompt of this name. */
    public Builder configurePrompt(String name, Consumer<PromptBuilder> settings) {
      return record(
          () -> catalogue.amend(EntryKind.PROMPT, name, PromptBuilder.recording(settings)));
    }

    /** The name and version that clients are told; this library's unless set. */
    public Builder serverInfo(String name, String version) {
      return protocol("name", name).protocol("version", version);
    }

    /** The server's name for people. */
    public Builder title(String title) {
      return protocol("title", title);
    }

    /** Adds an icon for the server, at an {@code https:} or {@code data:} URI. */
    public Builder icon(String uri, String mimeType) {
      return record(() -> spec.protocol.icon(uri, mimeType));
    }

    /** Tells the model how the tools fit together. */
    public Builder instructions(String instructions) {
      return protocol("instructions", instructions);
    }

    /** Serves only these revisions, such as {@code 2025-11-25}; all five unless set. */
    public Builder revisions(String... revisions) {
      return protocol("revisions", Arrays.asList(revisions));
    }

    /**
     * Signs the state that clients carry between the rounds of a question, so that it survives a
     * restart and any replica accepts it. At least 32 characters. A shared store makes it needless.
     */
    public Builder sharedSecret(String secret) {
      return protocol("sharedSecret", secret == null ? "" : secret);
    }

    /**
     * How many items a page of a list holds; 1,000 unless set, since many clients read only one.
     */
    public Builder pageSize(int items) {
      return protocol("pageSize", Math.max(0, items));
    }

    /**
     * Lists only the {@linkplain ToolBuilder#pinned() pinned} tools, beside {@code search_tools},
     * {@code call_read_tool} and {@code call_write_tool}, through which a model finds and calls the
     * others.
     */
    public Builder toolSearch() {
      return protocol("toolSearch", true);
    }

    /**
     * Adds the tool {@code query}, which filters, sorts, groups, counts and sums the rows of any
     * read-only tool, across its pages.
     */
    public Builder queryTool() {
      return record(() -> spec.query.put("on", true));
    }

    /**
     * The size past which a list of tools is condensed, by saying once what many tools repeat;
     * 60,000 unless set.
     */
    public Builder condenseListsPast(int bytes) {
      return record(() -> spec.protocol.number("condenseListsPast", "listBytes", bytes, 0));
    }

    /** How many rows one query may read; a million unless set. */
    public Builder maxQueryRows(int rows) {
      return record(() -> spec.query.number("maxQueryRows", "maxRows", rows, 1));
    }

    /** How many bytes of rows one query may read; 256 MiB unless set. */
    public Builder maxQueryBytes(long bytes) {
      return record(() -> spec.query.number("maxQueryBytes", "maxBytes", bytes, 1));
    }

    /** How long one query may go on reading; 30 seconds unless set. */
    public Builder queryTimeout(Duration limit) {
      return record(() -> spec.query.duration("queryTimeout", "millis", limit));
    }

    /** How long a client may keep a list before asking again; not at all unless set. */
    public Builder cacheListsFor(Duration duration) {
      return record(() -> spec.protocol.cacheTime("cacheListsFor", "listCacheMillis", duration));
    }

    /**
     * How many idle streams may be open at once, and as many waiting questions; 10,000 unless set.
     */
    public Builder maxStreams(int streams) {
      return protocol("maxStreams", Math.max(0, streams));
    }

    /** How often a stream shows proxies and clients that it is alive; 15 seconds unless set. */
    public Builder heartbeat(Duration period) {
      return protocol("heartbeatMillis", period);
    }

    /** How long a question waits for its answer; 10 minutes unless set. */
    public Builder answerTimeout(Duration timeout) {
      return protocol("answerMillis", timeout);
    }

    /** How long a task's result is kept; an hour unless set. */
    public Builder keepTasks(Duration duration) {
      return protocol("taskMillis", duration);
    }

    // Who may call.

    /** Admits the holder of a key under this name. A name may have several keys. */
    public Builder apiKey(String name, String key) {
      return apiKey(name, key, new String[0]);
    }

    /** Admits the holder of a key under this name, with these scopes. */
    public Builder apiKey(String name, String key, String... scopes) {
      checkOpen();
      Section entry = new Section(spec.problems);
      entry.put("name", name == null ? "" : name);
      entry.put("key", key == null ? "" : key);
      entry.texts("apiKey", "scopes", scopes);
      spec.guard.add("keys", entry.values);
      return this;
    }

    /**
     * Admits the holders of the keys whose hashes a file lists. A change takes effect within a
     * second:
     *
     * <pre>
     * {"version": 1, "keys": [{"name": "alice", "sha256": "...", "scopes": [], "expires": "2030-01-31"}]}
     * </pre>
     */
    public Builder apiKeyFile(Path file) {
      return record(() -> spec.guard.text("apiKeyFile", "keyFile", file));
    }

    /** Admits the keys in an environment variable that holds the text of an {@link #apiKeyFile}. */
    public Builder apiKeysFromEnvironment(String variable) {
      String method = "apiKeysFromEnvironment(\"" + variable + "\")";
      String origin = "the environment variable " + variable;
      return record(
          () -> spec.guard.section("keySets").text(method, origin, System.getenv(variable)));
    }

    /** Refuses keys sent as {@code ?api_key=} or {@code ?apiKey=}, where proxies log them. */
    public Builder noKeysInQuery() {
      return record(() -> spec.guard.put("noKeysInQuery", true));
    }

    /** Admits requests that carry no credentials, as the caller {@code anonymous}. */
    public Builder allowAnonymous() {
      return record(() -> spec.guard.put("allowAnonymous", true));
    }

    /** Adds a way of the application's own to recognise callers. They are asked in order. */
    public Builder authenticator(Authenticator authenticator) {
      return add("authenticator", spec.authenticators, authenticator);
    }

    /**
     * Admits the holders of JWT access tokens from this issuer, written exactly as in its tokens.
     * It needs {@link #publicUrl}, which is the audience that tokens must name.
     */
    public Builder oauth(String issuer) {
      return record(() -> spec.guard.section("oauth").text("oauth", "issuer", issuer));
    }

    /** Where the issuer's keys are, if it publishes no metadata or is reached by another name. */
    public Builder oauthJwksUrl(String url) {
      return record(() -> spec.guard.section("oauth").text("oauthJwksUrl", "jwksUrl", url));
    }

    /** The audience that tokens must name, for an issuer that does not use the public URL. */
    public Builder oauthAudience(String audience) {
      return record(() -> spec.guard.section("oauth").text("oauthAudience", "audience", audience));
    }

    /**
     * The claim that names the caller; {@code sub} unless set. Choose one that users cannot edit.
     */
    public Builder oauthNameClaim(String claim) {
      return record(() -> spec.guard.section("oauth").text("oauthNameClaim", "nameClaim", claim));
    }

    /** The scopes that clients ask for at first; unless set, all that some tool needs. */
    public Builder oauthSignInScopes(String... scopes) {
      return record(
          () -> spec.guard.section("oauth").texts("oauthSignInScopes", "signInScopes", scopes));
    }

    /** Trusts the authorities in this PEM file, in place of the public ones, for the issuer. */
    public Builder oauthTrust(Path authorities) {
      return record(
          () -> spec.guard.section("oauth").text("oauthTrust", "trustedCertificates", authorities));
    }

    /** Gives every holder of {@code scope} the narrower scopes too. */
    public Builder scopeImplies(String scope, String... narrower) {
      checkOpen();
      if (spec.guard.given("scopeImplies", scope)) {
        spec.guard.section("impliedScopes").texts("scopeImplies", scope, narrower);
      }
      return this;
    }

    /** Lets these callers use the tools that have no scope of their own and are not read-only. */
    public Builder allowWrites(String... callers) {
      return record(() -> spec.guard.callers("allowWrites", "writers", callers));
    }

    /** Starts with every tool off that is not declared read-only; see {@link Controls#readOnly}. */
    public Builder readOnlyMode() {
      return record(() -> spec.guard.put("readOnly", true));
    }

    /** The endpoint's URL as clients write it, such as {@code https://shop.example.com/mcp}. */
    public Builder publicUrl(String url) {
      return record(() -> spec.guard.text("publicUrl", "publicUrl", url));
    }

    /** What a proxy puts in front of this server's paths, if {@link #publicUrl} is not set. */
    public Builder publicPrefix(String prefix) {
      return record(() -> spec.guard.text("publicPrefix", "publicPrefix", prefix));
    }

    /**
     * Accepts only these names in {@code Host}, on any port, besides {@code localhost}, IP
     * addresses and the public URL's. {@code *.example.com} stands for its subdomains.
     */
    public Builder allowHosts(String... names) {
      return record(() -> spec.guard.texts("allowHosts", "hosts", names));
    }

    /** Lets web pages of these origins call, such as {@code https://chat.example.com}. */
    public Builder allowOrigins(String... origins) {
      return record(() -> spec.guard.texts("allowOrigins", "origins", origins));
    }

    // How tools relate to the host's own users.

    /**
     * Runs each call as one of the host's users, who is looked up afresh every time. Hooks added
     * after this run as that user too.
     *
     * @param users finds the user for a caller's name, or gives null to refuse the call; see {@code
     *     spring.SpringUsers} and {@code shiro.ShiroUsers}
     */
    public Builder runAs(Function<String, ? extends HostUser> users) {
      checkOpen();
      spec.engine.holds(
          spec.identities.add(Identity.RUN_AS),
          "runAs(...) is called twice. Give it one function for all callers.");
      spec.users = users;
      spec.hooksBeforeIdentity = spec.hooks.size();
      return this;
    }

    /**
     * Admits whoever the application's own filters have signed in, by Spring Security, Shiro or the
     * container, and runs each call as that user. The mount must lie behind those filters.
     */
    public Builder applicationLogin() {
      return useLogin(null);
    }

    /**
     * Like {@link #applicationLogin()}, for an application whose principal is a class of its own.
     *
     * @param name gives the caller's name, which must be unique, such as {@code
     *     SysUser::getLoginName}
     */
    public <P> Builder applicationLogin(Class<P> principalType, Function<P, String> name) {
      return useLogin(principal -> name.apply(principalType.cast(principal)));
    }

    /** Whether the mount has to lie behind the application's filters, as its login is used. */
    public boolean usesApplicationLogin() {
      return spec.identities.contains(Identity.APPLICATION_LOGIN);
    }

    /** Says that the tools need no user of the host's: they filter no rows and check no roles. */
    public Builder noHostIdentity() {
      return record(() -> spec.identities.add(Identity.NONE));
    }

    /**
     * Leaves on the thread what a call puts in thread-locals, for a filter that reads it
     * afterwards. By default it is taken back, so that it cannot reach the next caller.
     */
    public Builder keepThreadLocals() {
      return record(() -> spec.keepsThreadLocals = true);
    }

    /** Lets one thread-local that never holds a user, such as a counter, outlive calls. */
    public Builder keepThreadLocal(ThreadLocal<?> local) {
      return add("keepThreadLocal", spec.keptThreadLocals, local);
    }

    /** The same for one in a static field, which may be private. */
    public Builder keepThreadLocal(Class<?> owner, String field) {
      return record(() -> spec.keptFields.add(new SimpleEntry<>(owner, field)));
    }

    /**
     * Validates with this Bean Validation {@code Validator}, in place of the default one. The
     * Spring and WAR entry points pass the application's own.
     */
    public Builder validator(Object validator) {
      return record(() -> spec.values.validator = validator);
    }

    /**
     * Keeps from callers what the {@code @ModelAttribute} methods of this {@code @ControllerAdvice}
     * class supply to handlers. The Spring and WAR entry points do this for every such bean.
     */
    public Builder controllerAdvice(Class<?> advice) {
      return add("controllerAdvice", spec.values.controllerAdvice, advice);
    }

    // How values are treated, wherever they appear.

    /**
     * The JSON mapper that decides what each class shows and takes: an {@code ObjectMapper}, a
     * {@code Gson}, or a {@code FastJsonConfig} or {@code SerializeConfig}. The Spring and WAR
     * entry points name the web layer's. With none, a default mapper of the library that is present
     * decides.
     */
    public Builder jsonMapper(Object mapper) {
      return record(() -> spec.values.jsonMappers.add(mapper));
    }

    /**
     * Also hides what the mix-ins of this Jackson mapper hide. The Spring and WAR entry points do
     * this for every mapper that is a bean. If there is just one and no {@link #jsonMapper}, it
     * decides.
     */
    public Builder mixInsFrom(Object objectMapper) {
      return add("mixInsFrom", spec.values.mixInSources, objectMapper);
    }

    /** The only properties of a class that come back, unless a tool's outputs name others. */
    public Builder view(Class<?> type, String... paths) {
      return output(type, Action.SHOW_ONLY, paths);
    }

    /** Shows properties that would be left out as secrets. */
    public Builder reveal(Class<?> type, String... properties) {
      return output(type, Action.REVEAL, properties);
    }

    /** Leaves out properties whose names do not give them away. */
    public Builder hide(Class<?> type, String... properties) {
      return output(type, Action.HIDE, properties);
    }

    /** Shows only the ends of a property: keeping 3 and 4 gives {@code 138****0000}. */
    public Builder mask(Class<?> type, String property, int keepFirst, int keepLast) {
      return output(type, Action.MASK, new String[] {property}, keepFirst, keepLast);
    }

    /** Callers see and send labels in place of a property's codes, given in pairs. */
    public Builder labels(Class<?> type, String property, Object... codesAndLabels) {
      return output(type, Action.LABELS, new String[] {property}, codesAndLabels);
    }

    /** Declares a class that wraps results, so that its failures are reported as failures. */
    public Builder envelope(Class<?> type, Consumer<EnvelopeBuilder> declaration) {
      EnvelopeSpec envelope = new EnvelopeSpec();
      declaration.accept(new EnvelopeBuilder(envelope));
      return record(() -> spec.values.envelopes.put(type, envelope));
    }

    /** Says that a class which looks like an envelope is plain data. */
    public Builder notAnEnvelope(Class<?> type) {
      return record(() -> spec.values.envelopes.put(type, null));
    }

    /** What callers are told of an exception, at any depth among the causes. */
    public <E extends Throwable> Builder exception(Class<E> type, Function<E, String> message) {
      return record(
          () -> spec.values.exceptions.put(type, thrown -> message.apply(type.cast(thrown))));
    }

    /**
     * Lets a simpler type stand for a class, in schemas, arguments and results.
     *
     * @param fromSimpler null if callers never send one
     */
    @SuppressWarnings("unchecked")
    public <T, S> Builder converter(
        Class<T> type, Class<S> simpler, Function<T, S> toSimpler, Function<S, T> fromSimpler) {
      boolean fixed =
          type.isPrimitive()
              || Kind.boxed(simpler) == type
              || Arrays.<Class<?>>asList(String.class, Integer.class, Long.class).contains(type);
      String refusal =
          "converter(%s.class): texts, whole numbers and a type's own class cannot be converted."
              + " Use labels(...) or mask(...).";
      checkOpen();
      if (spec.engine.holds(!fixed, String.format(refusal, type.getSimpleName()))) {
        Function<Object, Object> out = (Function<Object, Object>) toSimpler;
        Function<Object, Object> in = (Function<Object, Object>) fromSimpler;
        spec.values.converters.put(type, new Conversion(simpler, out, in));
      }
      return this;
    }

    /** Fills every parameter of a class, such as a tenant, from the call. Null refuses the call. */
    public <T> Builder fromCaller(Class<T> type, Function<McpContext, T> value) {
      return record(() -> spec.values.fromCall.put(type, call -> value.apply(call.context())));
    }

    /** The zone of dates that are sent without one, and of a {@code Date} in a result. */
    public Builder zone(ZoneId zone) {
      return record(() -> spec.values.zone = zone);
    }

    /** The size at which a result is cut short; 100,000 unless set. */
    public Builder maxResultBytes(int bytes) {
      checkOpen();
      spec.engine.atLeast("maxResultBytes", bytes, SMALLEST_RESULT_BYTES);
      spec.values.maxResultBytes = bytes;
      return this;
    }

    // The limits that protect the host.

    /** Calls a second for each caller. Unless set, the limit is 6,000 calls a minute. */
    public Builder rateLimit(int callsPerSecond) {
      return rateLimit(callsPerSecond, Duration.ofSeconds(1));
    }

    /** Calls in a period for each caller, all of which may come at once. */
    public Builder rateLimit(int calls, Duration period) {
      return record(() -> spec.limits.rate(calls, period));
    }

    /**
     * How many calls run at once; 64 unless set, and at most 200. One caller may give a tool with
     * no limit of its own 32 of them, or half if that is more.
     */
    public Builder maxConcurrent(int calls) {
      return record(() -> spec.limits.number("maxConcurrent", "maxConcurrent", calls, 1));
    }

    /** How many calls wait for each tool, and for the server; 1,024 unless set. */
    public Builder maxQueued(int calls) {
      return record(() -> spec.limits.number("maxQueued", "maxQueued", calls, 0));
    }

    /**
     * How long a call waits in a queue; ten seconds unless set. A container's thread waits only if
     * other callers hold every permit.
     */
    public Builder queueTimeout(Duration timeout) {
      return record(() -> spec.limits.duration("queueTimeout", "queueTimeout", timeout));
    }

    /**
     * How many of a container's threads may serve requests at once; unless set, 64 or a third more
     * than {@link #maxConcurrent}.
     */
    public Builder maxRequestThreads(int threads) {
      return record(() -> spec.limits.number("maxRequestThreads", "maxRequestThreads", threads, 1));
    }

    /**
     * How long a call may take before its caller is told so and its cancellation flag is set.
     * Unless set, a minute; an hour for tasks and under {@link McpServer#async}.
     */
    public Builder timeout(Duration timeout) {
      return record(() -> spec.limits.duration("timeout", "timeout", timeout));
    }

    /** The largest request; 4 MiB unless set. */
    public Builder maxBodyBytes(int bytes) {
      return record(() -> spec.limits.number("maxBodyBytes", "maxBody", bytes, 1));
    }

    /** The largest upload or download; 256 MiB unless set. */
    public Builder maxFileBytes(long bytes) {
      return record(() -> spec.files.number("maxFileBytes", "maxFile", bytes, 1));
    }

    /**
     * The disk space that all callers' files may take at once. Unless set, eight of the largest and
     * at least 2 GiB, but at most half of what is free.
     */
    public Builder maxDiskBytes(long bytes) {
      return record(() -> spec.files.number("maxDiskBytes", "maxDisk", bytes, 1 << 20));
    }

    /** How long an upload or a download, and its URL, can be used; 15 minutes unless set. */
    public Builder keepFiles(Duration time) {
      return record(() -> spec.files.duration("keepFiles", "keepMillis", time));
    }

    /**
     * Keeps uploads and downloads in this folder, in place of a temporary one. Replicas that share
     * it share their files. No other service may use it.
     */
    public Builder fileFolder(Path folder) {
      return record(() -> spec.files.text("fileFolder", "folder", folder));
    }

    /** The charset, such as GBK, of a file's text or name that names none and is not UTF-8. */
    public Builder fileCharset(String charset) {
      return record(() -> spec.files.text("fileCharset", "charset", charset));
    }

    /** How long a request's body may take to arrive; 15 seconds unless set. */
    public Builder bodyTimeout(Duration timeout) {
      return record(() -> spec.limits.duration("bodyTimeout", "bodyTimeout", timeout));
    }

    /**
     * The memory, on the heap or off it, that bodies, arguments, replies, streams and stored state
     * may take at once. Unless set, half as much as the heap, and at most 1 GiB.
     */
    public Builder maxMemoryBytes(long bytes) {
      return record(() -> spec.limits.number("maxMemoryBytes", "maxMemory", bytes, 1));
    }

    // What is confirmed, recorded and shown.

    /** Words the confirmation of every destructive tool; see {@link ToolBuilder#confirmation}. */
    public Builder confirmation(String wording) {
      return record(() -> spec.confirmation.text("confirmation", "wording", wording));
    }

    /** How long a user has to confirm a call; five minutes unless set. */
    public Builder confirmationExpiry(Duration expiry) {
      return record(() -> spec.confirmation.duration("confirmationExpiry", "expiry", expiry));
    }

    /** Appends a JSON line for each call. A new file is begun at 100 MiB, and ten are kept. */
    public Builder auditFile(Path file) {
      return auditFile(file, 100L << 20, 10);
    }

    /** Appends a JSON line for each call. Older files get the endings .1, .2 and so on. */
    public Builder auditFile(Path file, long maxBytes, int olderFiles) {
      checkOpen();
      if (spec.audit.given("auditFile", file)
          && spec.audit.atLeast("auditFile's maxBytes", maxBytes, 1)
          && spec.audit.atLeast("auditFile's olderFiles", olderFiles, 1)) {
        String path = file.toAbsolutePath().toString();
        spec.audit.put("file", Json.object("path", path, "maxBytes", maxBytes, "keep", olderFiles));
      }
      return this;
    }

    /** Logs a JSON line for each call to the host's logger {@code mcpgraft.audit}, at INFO. */
    public Builder auditToLogger() {
      return record(() -> spec.auditsToLogger = true);
    }

    /**
     * Hands a JSON line for each call to {@code sink}, in order, one at a time and off the caller's
     * thread. If it throws, that line is offered again a second later.
     */
    public Builder auditSink(Consumer<String> sink) {
      return add("auditSink", spec.auditSinks, sink);
    }

    /**
     * Keys the hash of each record's arguments, so that equal arguments hash alike across restarts
     * and replicas. Unless set, each server makes a key of its own.
     */
    public Builder auditHashKey(String secret) {
      return record(() -> spec.audit.text("auditHashKey", "hashKey", secret));
    }

    /** How many bytes of records may wait for a slow or failing sink; 8 MiB unless set. */
    public Builder auditBacklogBytes(int bytes) {
      return record(() -> spec.audit.number("auditBacklogBytes", "maxBacklog", bytes, 1));
    }

    /**
     * Goes on serving when the audit backlog is full, and counts the records that are lost.
     * Otherwise calls are refused until they can be recorded.
     */
    public Builder auditBestEffort() {
      return record(() -> spec.audit.put("bestEffort", true));
    }

    /**
     * Lets these callers read {@code /metrics} below the endpoint, as holders of the scope {@code
     * mcp:metrics} may.
     */
    public Builder allowMetrics(String... callers) {
      return record(() -> spec.guard.callers("allowMetrics", "metricsReaders", callers));
    }

    /** Shows the {@link Controls} in JMX as {@code io.github.mcpgraft:type=McpServer,name=NAME}. */
    public Builder jmx(String name) {
      return add("jmx", spec.jmxNames, name);
    }

    /** Serves a page at {@code /console} below the endpoint, where a caller can try its tools. */
    public Builder console() {
      return record(() -> spec.guard.put("console", true));
    }

    // Replicas, closing and hooks.

    /**
     * Shares state with other replicas through Redis or Valkey, at a URL such as {@code
     * redis://host:6379} or, with TLS, {@code rediss://user:password@host:6379/0}.
     */
    public Builder sharedStore(String url) {
      return record(() -> store().put("url", url == null ? "" : url));
    }

    /**
     * Starts every key in the shared store; {@code mcp-graft} unless set. Each service needs its
     * own.
     */
    public Builder sharedStorePrefix(String prefix) {
      return record(() -> store().put("prefix", prefix == null ? "" : prefix));
    }

    /**
     * Trusts the authorities in this PEM file, in place of the public ones, for the shared store.
     */
    public Builder sharedStoreTrust(Path authorities) {
      return record(() -> store().text("sharedStoreTrust", "trust", authorities));
    }

    /** How long closing waits for running calls; ten seconds unless set. */
    public Builder shutdownGrace(Duration grace) {
      checkOpen();
      boolean valid = grace != null && !grace.isNegative() && grace.toDays() <= 366;
      if (spec.engine.holds(
          valid, "shutdownGrace must be from zero to a year, but is " + grace + ".")) {
        spec.shutdownGrace = grace;
      }
      return this;
    }

    /** Adds a hook around every call. The first one added is outermost. */
    public Builder aroundCall(AroundCall hook) {
      return add("aroundCall", spec.hooks, hook);
    }

    private Builder record(Runnable setting) {
      checkOpen();
      setting.run();
      return this;
    }

    private void checkOpen() {
      if (spec.frozen) {
        throw new IllegalStateException(
            "This builder has made its server, so the setting would have no effect. Give it before"
                + " register(), or use the server's catalogue() or controls().");
      }
    }

    private <T> Builder add(String method, List<T> list, T item) {
      checkOpen();
      if (spec.engine.given(method, item)) {
        list.add(item);
      }
      return this;
    }

    private Builder issue(
        String method,
        Map<String, Function<McpContext, String>> issued,
        String name,
        Function<McpContext, String> value) {
      checkOpen();
      boolean isName = name != null && name.matches("[\\w.-]+");
      if (spec.engine.given(method, value)
          && spec.engine.holds(isName, method + " cannot have the name \"" + name + "\".")) {
        issued.put(name, value);
      }
      return this;
    }

    private Builder output(Class<?> type, Action action, String[] paths, Object... arguments) {
      return record(
          () -> spec.values.outputRules.add(new OutputRule(type, action, paths, arguments)));
    }

    /** The engine checks these. Null leaves its default. */
    private Builder protocol(String key, Object value) {
      Object written =
          value instanceof Duration ? Math.max(0, ((Duration) value).toMillis()) : value;
      return record(() -> spec.protocol.values.compute(key, (same, old) -> written));
    }

    private Builder useLogin(Function<Object, String> names) {
      checkOpen();
      if (spec.identities.add(Identity.APPLICATION_LOGIN)) {
        spec.loginNames = names;
        spec.hooksBeforeIdentity = spec.hooks.size();
        spec.authenticatorsBeforeLogin = spec.authenticators.size();
      }
      return this;
    }

    private Section store() {
      Section store = spec.engine.section("store");
      store.values.putIfAbsent("url", "");
      store.values.putIfAbsent("prefix", "mcp-graft");
      return store;
    }
  }
}
