package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.Authenticator;
import io.github.mcpgraft.Controls;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.bridge.NativeLog;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Engine;
import io.github.mcpgraft.internal.call.Operations;
import io.github.mcpgraft.internal.host.ThreadLocalFence;
import io.github.mcpgraft.internal.host.endpoint.EndpointClient;
import io.github.mcpgraft.internal.host.identity.ApplicationLogin;
import io.github.mcpgraft.internal.host.identity.ContainerSecurity;
import io.github.mcpgraft.internal.host.identity.RunAs;
import io.github.mcpgraft.internal.host.identity.SecurityFramework;
import io.github.mcpgraft.internal.host.identity.WildFlySecurity;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.observe.AuditDelivery;
import io.github.mcpgraft.internal.observe.Jmx;
import io.github.mcpgraft.internal.runtime.NativeServer;
import io.github.mcpgraft.internal.runtime.StageTimeouts;
import io.github.mcpgraft.internal.spec.CatalogueSpec;
import io.github.mcpgraft.internal.spec.EntryKind;
import io.github.mcpgraft.internal.spec.Section;
import io.github.mcpgraft.internal.spec.ServerSpec;
import io.github.mcpgraft.internal.spec.ServerSpec.Identity;
import io.github.mcpgraft.internal.spec.TransportSpec.Type;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Turns specs into the engine's definitions and the operations that serve them. Builders,
 * annotations, properties and the catalogue of a running server all come through here.
 */
public final class Assembler {
  final Operations operations = new Operations();
  final CallChain chain;

  final ServerSpec spec;
  final EndpointClient endpoints;

  /** Only endpoints get a user, from a header or a cookie, though the application has users. */
  boolean lacksIdentity;

  /** A reloaded tool file may bring other rules. */
  volatile Values values;

  /** Whether the engine has the {@link UploadTool}. */
  boolean offersUploads;

  private boolean toldOfFileFolder;

  /** Those of the server's own settings, which are reported with its first catalogue's. */
  private final List<String> problems;

  /** The engine's settings: a copy of the spec's, with what assembly adds. */
  private final Section settings;

  private final Section guard;

  private final List<Runnable> onClose = new CopyOnWriteArrayList<>();
  private final Map<Integer, SurfaceEntry> surface = new ConcurrentHashMap<>();

  /** Freezes the spec and assembles the server's own part. It needs no engine. */
  public Assembler(ServerSpec spec) {
    this.spec = spec;
    spec.frozen = true;
    problems = new ArrayList<>(spec.transport.problems);
    problems.addAll(spec.problems);
    settings = new Section(problems);
    settings.values.putAll(Json.asObject(Json.read(Json.write(spec.engine.values))));
    settings.put("transport", spec.transport.settings.values);
    if (spec.transport.type == Type.SSE) {
      settings.section("protocol").put("sseOnly", true);
    }
    guard = settings.section("guard");
    guard.section("limits").put("longWork", spec.async);
    guard.section("limits").put("maxHeap", Runtime.getRuntime().maxMemory());

    locateFiles(settings.section("files"));
    List<SecurityFramework> frameworks = SecurityFramework.present();
    checkIdentityChoice(frameworks);
    List<Authenticator> authenticators = new ArrayList<>(spec.authenticators);
    AroundCall identity = spec.identities.contains(Identity.RUN_AS) ? new RunAs(spec.users) : null;
    if (spec.identities.contains(Identity.APPLICATION_LOGIN)) {
      ApplicationLogin login = new ApplicationLogin(spec.loginNames);
      authenticators.add(spec.authenticatorsBeforeLogin, login);
      identity = login;
    }
    if (!authenticators.isEmpty()) {
      guard.put(
          "authenticator", operations.add(call -> new Authentication(call).run(authenticators)));
    }
    StageTimeouts stages = new StageTimeouts();
    onClose.add(stages::close);
    endpoints = new EndpointClient(spec.web, identity instanceof ApplicationLogin);
    onClose.add(endpoints::close);
    chain = new CallChain(spec, frameworks, identity, stages);
    if (identity != null) {
      guard.put("identityTrial", operations.add(IdentityTrial.in(chain)));
    }
    values = new Values(spec.values, onClose::add, problems::add);
    OwnTools.complete(settings.section("protocol"), values);
  }

  /**
   * Opens the engine with its first catalogue, and hands it to the transport.
   *
   * @throws IllegalStateException with every problem found
   */
  public NativeServer open(CatalogueSpec catalogue, Function<Engine, Controls> controls) {
    if (catalogue.entries.isEmpty() && spec.toolFile.path == null) {
      problems.add(
          "The server has no tool. Add one with tools(...), readOnlyTools(...) or tool(...).");
    }
    Log auditLog = spec.auditsToLogger ? new Log("mcpgraft.audit") : null;
    spec.auditSinks.forEach(this::addAuditSink);
    if (auditLog != null) {
      addAuditSink(auditLog::info);
    }
    Addition first = new Addition(this, problems);
    first.define(catalogue);
    Supplier<AutoCloseable> fence = spec.keepsThreadLocals ? () -> null : fence();
    NativeServer server = null;
    try {
      Function<Call, McpContext> contexts = call -> new CallContext(call, operations, values);
      server = new NativeServer(spec, settings.values, operations, fence, contexts, onClose);
    } catch (IllegalArgumentException refusal) {
      Collections.addAll(problems, refusal.getMessage().split("\n"));
    }
    try {
      first.publish(server);
      // So that a JDK whose threads cannot be read fails the start, and not each call.
      fence.get();
      observe(server, controls.apply(server), auditLog);
    } catch (RuntimeException | Error failure) {
      if (server != null) {
        server.close();
      }
      throw failure;
    }
    NativeLog.collect();
    surface.putAll(first.surface);
    spec.transport.server = server;
    return server;
  }

  /**
   * Adds to a running server's catalogue.
   *
   * @throws IllegalStateException with every problem found, and nothing added
   */
  public void add(CatalogueSpec catalogue, Engine engine) {
    replace(catalogue, new Replacement(), engine);
  }

  /** The same, with other changes in the same step. */
  public synchronized void replace(CatalogueSpec catalogue, Replacement changes, Engine engine) {
    List<String> found = new ArrayList<>();
    Addition addition = new Addition(this, found);
    Values before = values;
    try {
      values =
          changes.values == null ? values : new Values(changes.values, onClose::add, found::add);
      addition.define(catalogue);
      addition.along(changes);
      addition.publish(engine);
    } catch (RuntimeException | Error refusal) {
      values = before;
      throw refusal;
    } finally {
      addition.discardUnpublished();
    }
    surface
        .values()
        .removeIf(
            entry ->
                entry.kind == EntryKind.TOOL
                    && changes.tools.contains(entry.definition.get("name")));
    surface.putAll(addition.surface);
    if (changes.callers != null) {
      guard.values.putAll(changes.callers);
    }
    if (!changes.tools.isEmpty()) {
      Json.<Number>asList(engine.command("retired", Json.object()))
          .forEach(number -> operations.remove(number.intValue()));
    }
  }

  /** Runs a step once the server has closed. */
  public void onClose(Runnable step) {
    onClose.add(0, step);
  }

  /** Removes an entry, and tells whether there was one. A resource goes by its URI. */
  public synchronized boolean remove(EntryKind kind, String name, Engine engine) {
    Object removed =
        engine.command("remove", Json.object(kind.toString(), Objects.requireNonNull(name)));
    if (removed == null) {
      return false;
    }
    for (Number operation : Json.<Number>asList(removed)) {
      operations.remove(operation.intValue());
      surface.remove(operation.intValue());
    }
    return true;
  }

  /** What the server lays open now. */
  public synchronized String surface() {
    return SurfaceText.of(guard.values, chain.identity, surface.values(), OwnTools.surface(spec));
  }

  private static void locateFiles(Section files) {
    files.put("temporaryFolder", System.getProperty("java.io.tmpdir"));
    long free =
        new File((String) files.values.getOrDefault("folder", files.values.get("temporaryFolder")))
            .getUsableSpace();
    files.put("freeDisk", free > 0 ? free : null);
  }

  /** A shared store is the sign of replicas, and it holds no files. */
  void checkFileFolder() {
    if (settings.has("store") && !spec.files.has("folder") && !toldOfFileFolder) {
      toldOfFileFolder = true;
      Log.MAIN.info(
          "Uploads and downloads stay on the replica that made them. To serve them from any replica,"
              + " give all the same fileFolder(...) on a shared volume.");
    }
  }

  private void addAuditSink(Consumer<String> sink) {
    guard.section("audit").add("sinks", operations.add(new AuditDelivery(sink)));
  }

  private void observe(NativeServer server, Controls controls, Log auditLog) {
    // A container decides for itself when to stop.
    if (auditLog != null && spec.transport.type != Type.CONTAINER) {
      onClose.add(auditLog.beforeExitCloses(server::close));
    }
    for (String name : spec.jmxNames) {
      Jmx jmx = new Jmx(name);
      onClose.add(jmx::unregister);
      server.execute(() -> jmx.register(controls));
    }
  }

  private void checkIdentityChoice(List<SecurityFramework> frameworks) {
    Set<Identity> choices = spec.identities;
    if (choices.size() > 1) {
      problems.add(
          choices.stream().map(choice -> choice.setting).collect(Collectors.joining(" and "))
              + " exclude each other. Choose one.");
    }
    if (choices.contains(Identity.APPLICATION_LOGIN) && spec.transport.type != Type.CONTAINER) {
      problems.add(
          "applicationLogin() needs the application's filters, and so a servlet transport."
              + " On this transport use runAs(...).");
    }
    if (choices.isEmpty() && spec.web.issuesCredentials()) {
      lacksIdentity = !frameworks.isEmpty() || HostClasses.hasEjb();
      return;
    }
    if (choices.isEmpty() && HostClasses.hasEjb()) {
      problems.add(
          "EJB is present, and the container runs a bean as \"anonymous\" for a caller whom it has"
              + " not signed in. Choose applicationLogin() to use the container's login, "
              + (ContainerSecurity.find() instanceof WildFlySecurity
                  ? "runAs(JavaEeUsers.fromContainer()) to run a key as the container's user of that name"
                  : "runAs(...) with a HostUser that signs in to the container")
              + ", or noHostIdentity().");
    }
    for (SecurityFramework framework : frameworks) {
      if (choices.isEmpty()) {
        problems.add(
            framework
                + " is present, and code that finds no user often applies no row filter. Choose"
                + " runAs(...) to run as a real user, applicationLogin() to use the application's"
                + " own login, or noHostIdentity().");
      } else if (!choices.contains(Identity.NONE) && framework.sharesOneUser()) {
        problems.add(SecurityFramework.SHARED_USER);
      } else {
        Log.MAIN.info(
            "Tools that call methods bypass "
                + framework
                + "'s URL rules for the pages that call the same code. Its method annotations apply."
                + " Use requiresAuthority(...) on a tool in place of a URL rule.");
      }
    }
  }

  private ThreadLocalFence fence() {
    Set<ThreadLocal<?>> kept = new HashSet<>(spec.keptThreadLocals);
    for (Map.Entry<Class<?>, String> field : spec.keptFields) {
      try {
        kept.add(ThreadLocalFence.declaredIn(field.getKey(), field.getValue()));
      } catch (Misuse misuse) {
        problems.add("keepThreadLocal: " + misuse.getMessage());
      }
    }
    return new ThreadLocalFence(kept);
  }
}
