package io.github.mcpgraft.internal.toolfile;

import static java.util.stream.Collectors.toList;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.assemble.ApiAccess;
import io.github.mcpgraft.internal.assemble.Assembler;
import io.github.mcpgraft.internal.assemble.Replacement;
import io.github.mcpgraft.internal.call.Engine;
import io.github.mcpgraft.internal.runtime.NativeServer;
import io.github.mcpgraft.internal.spec.CatalogueSpec;
import io.github.mcpgraft.internal.spec.EntryKind;
import io.github.mcpgraft.internal.spec.EntrySpec;
import io.github.mcpgraft.internal.spec.ServerSpec;
import io.github.mcpgraft.internal.spec.ToolFileSpec;
import io.github.mcpgraft.internal.spec.TransportSpec;
import io.github.mcpgraft.internal.spec.ValueSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A server's tool file: applied at registration, and followed while the server runs. */
public final class ToolFile {
  /** The keys that take effect at a reload, by how they do. Any other waits for a restart. */
  private static final Pattern CALLERS = Pattern.compile("api-key|allow-writes");

  private static final Pattern RULES =
      Pattern.compile("view|hide|mask|labels|reveal|envelope|not-an-envelope|exception");
  private static final Pattern RELOADED =
      Pattern.compile(CALLERS + "|" + RULES + "|run-as|read-only-mode");
  private static final Pattern IDENTITY =
      Pattern.compile("run-as|no-host-identity|application-login");

  private final ServerSpec server;
  private final ToolFileSpec spec;
  private final Beans beans;
  private final Contents first;

  // What the code and the properties have said, which every version of the file adds to.
  private final ValueSpec ownValues;
  private final Map<String, Consumer<EntrySpec>> ownAmendments;
  private final boolean hasOwnEntries;
  private final Map<String, List<Object>> ownCallers = new HashMap<>();

  private Assembler assembler;
  private Engine engine;
  private Contents inForce;
  private long loadedMillis = System.currentTimeMillis();
  private Problems waiting;

  /** The tools that each setting in force has made. */
  private Map<Setting, List<String>> tools = new HashMap<>();

  private volatile Function<String, ? extends HostUser> users;

  /**
   * Records what the file says in the builder. Its problems make registration fail.
   *
   * @throws IllegalStateException if the file cannot be read at all
   */
  public ToolFile(McpServer.Builder builder) {
    server = ApiAccess.get().spec(builder);
    spec = server.toolFile;
    beans = new Beans(spec);
    first = new Contents(spec.path);
    if (!first.whole) {
      throw failure();
    }
    CatalogueSpec catalogue = ApiAccess.get().catalogue(builder);
    ownValues = server.values.withRulesOf(server.values);
    ownAmendments = new HashMap<>(catalogue.amendments.get(EntryKind.TOOL));
    hasOwnEntries = !catalogue.entries.isEmpty();
    Binder binder = new Binder(spec, beans, first.problems);
    for (Setting setting : first.only(it -> !makesTools(it))) {
      binder.apply(setting, builder);
      if (setting.method.getDeclaringClass() == FileKeys.EntryPoint.class
          && !spec.readByEntryPoint) {
        first.problems.add(
            setting.line,
            setting.key
                + " is read only under the agent or the property mcp.tool-file. Delete it.");
      }
    }
    addTools(binder, first.only(ToolFile::makesTools), builder, tools);
    if (!first.only(named("run-as")).isEmpty()) {
      users = server.users;
      server.users = name -> users.apply(name);
    }
    server.problems.addAll(first.problems.placeholder());
    inForce = first;
    waiting = new Problems(spec.path);
  }

  private static boolean makesTools(Setting setting) {
    return setting.isTool() || setting.key.equals("read-only-tools");
  }

  private static Predicate<Setting> named(String key) {
    return setting -> setting.key.equals(key);
  }

  private static Predicate<Setting> named(Pattern keys) {
    return setting -> keys.matcher(setting.key).matches();
  }

  private static void addTools(
      Binder binder,
      List<Setting> settings,
      McpServer.Builder builder,
      Map<Setting, List<String>> made) {
    List<EntrySpec> entries = ApiAccess.get().catalogue(builder).entries;
    for (Setting setting : settings) {
      int known = entries.size();
      binder.apply(setting, builder);
      made.put(
          setting,
          entries.subList(known, entries.size()).stream().map(it -> it.name).collect(toList()));
    }
  }

  /**
   * Opens the server, and reloads the file whenever it changes until that closes.
   *
   * @throws IllegalStateException with every problem and its line
   */
  public NativeServer open(Assembler assembler, Supplier<NativeServer> opening) {
    NativeServer opened;
    try {
      opened = opening.get();
    } catch (IllegalStateException refusal) {
      if (!String.valueOf(refusal.getMessage()).contains(" registration:\n")) {
        throw refusal;
      }
      first.problems.addFromRegistration(refusal.getMessage(), first.settings);
      throw failure();
    }
    // A tool's own settings are made only during registration.
    if (first.problems.count() > 0) {
      opened.close();
      server.transport.server = null;
      throw failure();
    }
    follow(assembler, opened);
    return opened;
  }

  private IllegalStateException failure() {
    return new IllegalStateException(
        first.problems.describe("problem stops registration:", "problems stop registration:"));
  }

  private void follow(Assembler assembler, Engine engine) {
    this.assembler = assembler;
    this.engine = engine;
    ServerSpec ofFile = settingsOf(first.only(named(CALLERS)), first.problems);
    for (String list : new String[] {"keys", "writers"}) {
      List<Object> own = listOf(server, list);
      listOf(ofFile, list).forEach(own::remove);
      ownCallers.put(list, own);
    }
    report(first.problems);
    Log.MAIN.info("The tool file " + spec.path + " gives " + toolCount() + " tools.");
    assembler.onClose(new FileWatch(spec.path, first.bytes, this::reload)::close);
  }

  private static List<Object> listOf(ServerSpec server, String key) {
    return new ArrayList<>(
        Json.asList(server.guard.values.getOrDefault(key, Collections.emptyList())));
  }

  /** A builder that only records. */
  private McpServer.Builder scratch() {
    return McpServer.sync(() -> new TransportSpec(server.transport.type));
  }

  private ServerSpec settingsOf(List<Setting> settings, Problems problems) {
    McpServer.Builder builder = scratch();
    Binder binder = new Binder(spec, beans, problems);
    settings.forEach(setting -> binder.apply(setting, builder));
    return ApiAccess.get().spec(builder);
  }

  private void reload(byte[] bytes) {
    long began = System.nanoTime();
    Contents next = new Contents(spec.path, bytes);
    if (next.whole) {
      try {
        replace(next);
      } catch (IllegalStateException refusal) {
        next.problems.addFromRegistration(String.valueOf(refusal.getMessage()), next.settings);
      }
    }
    report(next.problems);
    if (inForce != next) {
      Log.MAIN.error(
          "The tool file was not reloaded, and the last good one stays in force. It has "
              + next.problems.describe("problem:", "problems:"),
          null);
      return;
    }
    Log.MAIN.info(
        String.format(
            "The tool file was reloaded in %s ms, and gives %s tools.",
            TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began), toolCount()));
    if (waiting.count() > 0) {
      Log.MAIN.warn(
          waiting.describe("setting waits for a restart:", "settings wait for a restart:"));
    }
  }

  private void replace(Contents next) {
    ServerSpec ofFile = settingsOf(next.only(it -> !makesTools(it)), next.problems);
    if (!keysOf(next.only(named(IDENTITY))).equals(keysOf(first.only(named(IDENTITY))))) {
      next.problems.add(
          next.only(named(IDENTITY)).stream().mapToInt(it -> it.line).findFirst().orElse(0),
          "Another kind of identity needs a restart, and no tool may change before it.");
    }
    // A tool that is unchanged keeps its counts and its limits' state, unless the rules change.
    boolean hasNewRules = !rulesOf(next).equals(rulesOf(inForce));
    Map<Setting, List<String>> nextTools =
        new HashMap<>(hasNewRules ? Collections.emptyMap() : tools);
    nextTools.keySet().retainAll(new HashSet<>(next.settings));
    Replacement replacement = new Replacement();
    tools.forEach(
        (setting, names) ->
            replacement.tools.addAll(
                nextTools.containsKey(setting) ? Collections.emptyList() : names));
    McpServer.Builder builder = scratch();
    addTools(
        new Binder(spec, beans, next.problems),
        next.only(it -> makesTools(it) && !nextTools.containsKey(it)),
        builder,
        nextTools);
    CatalogueSpec catalogue = ApiAccess.get().catalogue(builder);
    amend(catalogue, next);
    replacement.values = hasNewRules ? server.values.withRulesOf(ownValues, ofFile.values) : null;
    replacement.callers = changes(next, named(CALLERS)) ? callersWith(ofFile) : null;
    replacement.objections = next.problems::placeholder;
    boolean switchesMode = changes(next, named("read-only-mode"));
    if (switchesMode && next.problems.count() == 0 && ofFile.guard.has("readOnly")) {
      // Ahead of the tools that it is meant to hold back. It stays on if they have a problem.
      engine.command("readOnly", Json.object("on", true));
    }
    assembler.replace(catalogue, replacement, engine);
    if (switchesMode && !ofFile.guard.has("readOnly")) {
      engine.command("readOnly", Json.object("on", false));
    }
    users = ofFile.users;
    tools = nextTools;
    inForce = next;
    loadedMillis = System.currentTimeMillis();
    waiting = waitingIn(next);
  }

  /** What {@code configure} adds to a tool, such as a guard, must outlive a reload. */
  private void amend(CatalogueSpec catalogue, Contents next) {
    McpServer.Builder builder = scratch();
    Binder binder = new Binder(spec, beans, next.problems);
    first.only(named("configure")).forEach(setting -> binder.apply(setting, builder));
    Map<String, Consumer<EntrySpec>> ofFile =
        ApiAccess.get().catalogue(builder).amendments.get(EntryKind.TOOL);
    for (EntrySpec entry : catalogue.entries) {
      Stream.of(ownAmendments.get(entry.name), ofFile.get(entry.name))
          .filter(Objects::nonNull)
          .forEach(settings -> catalogue.amend(EntryKind.TOOL, entry.name, settings));
    }
  }

  private boolean changes(Contents next, Predicate<Setting> keys) {
    return !next.only(keys).equals(inForce.only(keys));
  }

  /** One tool's masks bear on the inputs of all. */
  private static List<Setting> rulesOf(Contents contents) {
    List<Setting> rules = contents.only(named(RULES));
    for (Setting tool : contents.only(Setting::isTool)) {
      tool.inner().stream().filter(named("mask")).forEach(rules::add);
    }
    return rules;
  }

  private static Set<String> keysOf(List<Setting> settings) {
    return settings.stream().map(it -> it.key).collect(Collectors.toCollection(TreeSet::new));
  }

  private Map<String, Object> callersWith(ServerSpec ofFile) {
    Map<String, Object> callers = Json.object("keySets", server.guard.values.get("keySets"));
    ownCallers.forEach(
        (key, own) -> {
          List<Object> all = listOf(ofFile, key);
          all.addAll(own);
          callers.put(key, all);
        });
    return callers;
  }

  private Problems waitingIn(Contents next) {
    Problems found = new Problems(spec.path);
    Predicate<Setting> fixed = it -> !makesTools(it) && !named(RELOADED).test(it);
    Predicate<Setting> kept = hasOwnEntries ? fixed.or(named(RULES)) : fixed;
    Set<String> keys = keysOf(first.only(kept));
    keys.addAll(keysOf(next.only(kept)));
    for (String key : keys) {
      List<Setting> now = next.only(kept.and(named(key)));
      if (!now.equals(first.only(kept.and(named(key))))) {
        found.add(
            now.isEmpty() ? 0 : now.get(0).line,
            key
                + (now.isEmpty() ? " was removed" : " has changed")
                + (RULES.matcher(key).matches() ? ". For the entry class's tools, that" : ", which")
                + " takes effect at the next restart.");
      }
    }
    return found;
  }

  private int toolCount() {
    return tools.values().stream().mapToInt(List::size).sum();
  }

  private void report(Problems problems) {
    engine.command(
        "toolFile",
        Json.object(
            "path", spec.path.toString(),
            "loadedMillis", loadedMillis,
            "tools", toolCount(),
            "problems", problems.toJson(),
            "waitingForRestart", waiting.toJson()));
  }
}
