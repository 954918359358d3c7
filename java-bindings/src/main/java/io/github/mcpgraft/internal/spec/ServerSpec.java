package io.github.mcpgraft.internal.spec;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.Authenticator;
import io.github.mcpgraft.HostUser;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** What was asked of a server, its catalogue aside. It holds data and the user's functions. */
public final class ServerSpec {
  /** The ways for calls to relate to the host's users. */
  public enum Identity {
    RUN_AS("runAs(...)"),
    APPLICATION_LOGIN("applicationLogin()"),
    NONE("noHostIdentity()");

    public final String setting;

    Identity(String setting) {
      this.setting = setting;
    }
  }

  public final TransportSpec transport;

  /** Whether tools run as tasks where the client supports them. */
  public final boolean async;

  /** Why registration must fail: each says what, where, and the fix. */
  public final List<String> problems = new ArrayList<>();

  /** The settings that pass straight to the engine, in its own form. */
  public final Section engine = new Section(problems);

  public final Section protocol = engine.section("protocol");
  public final Section query = protocol.section("query");
  public final Section guard = engine.section("guard");
  public final Section limits = guard.section("limits");
  public final Section audit = guard.section("audit");
  public final Section confirmation = guard.section("confirmation");
  public final Section files = engine.section("files");
  public final ValueSpec values = new ValueSpec();
  public final WebSpec web = new WebSpec();
  public final ToolFileSpec toolFile = new ToolFileSpec();
  public final List<Authenticator> authenticators = new ArrayList<>();

  /** Hooks around every call, outermost first. */
  public final List<AroundCall> hooks = new ArrayList<>();

  /** More than one is a mistake. */
  public final Set<Identity> identities = new LinkedHashSet<>();

  /** Finds the user for a caller's name, under {@link Identity#RUN_AS}. */
  public Function<String, ? extends HostUser> users;

  /** Names a principal, under {@link Identity#APPLICATION_LOGIN}; null for the usual way. */
  public Function<Object, String> loginNames;

  /** How many of the hooks run before the call has its user. */
  public int hooksBeforeIdentity;

  /** How many of the authenticators are asked before the application's login. */
  public int authenticatorsBeforeLogin;

  public boolean keepsThreadLocals;

  /** The thread-locals that outlive calls. */
  public final List<ThreadLocal<?>> keptThreadLocals = new ArrayList<>();

  /** More of those, by their class and static field. */
  public final List<Map.Entry<Class<?>, String>> keptFields = new ArrayList<>();

  public boolean auditsToLogger;
  public final List<Consumer<String>> auditSinks = new ArrayList<>();
  public final List<String> jmxNames = new ArrayList<>();
  public Duration shutdownGrace = Duration.ofSeconds(10);

  /** Set when assembly begins, after which nothing may be recorded. */
  public volatile boolean frozen;

  public ServerSpec(TransportSpec transport, boolean async) {
    this.transport = transport;
    this.async = async;
  }
}
