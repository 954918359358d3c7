package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.model.Reflect;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Guesses whether a method writes. Names lie, so it also follows the calls. */
final class Effects {
  private static final Pattern READS =
      words(
          "get|find|list|query|select|search|count|load|fetch|page|detail|tree|is|has|exists?"
              + "|lookup|read|show|view|retrieve");
  private static final Pattern DESTROYS =
      words("delete|del|remove|drop|purge|clear|clean|truncate|cancel|close|reset");
  private static final Pattern WRITES =
      words(
          "(batch|bulk)?(?i:insert|update|upsert|delete|remove|save|persist|merge|send|publish)"
              + "|execute(Large)?(Update|Batch)|convertAndSend|incr|increment|decr|decrement");

  /** A call to code that we do not read counts as a write only on one of these. */
  private static final Pattern STORES =
      Pattern.compile(
          ".*(Mapper|Dao|DAO|Repository|Service|Client|Template|Operations|Session|EntityManager"
              + "|Query|Statement|Sender|Producer)(Impl)?");

  /** Bounds the work for one method. */
  private static final int MAX_METHODS = 200;

  private final Application application;
  private final Map<String, List<MethodNode>> targets = new HashMap<>();

  Effects(Application application) {
    this.application = application;
  }

  private static Pattern words(String verbs) {
    return Pattern.compile("(" + verbs + ")(?!\\p{Ll}).*");
  }

  static boolean soundsLikeRead(String name) {
    return READS.matcher(name).matches()
        && !name.matches(".*(And|Or)(Create|Save|Update|Delete|Lock).*");
  }

  static boolean soundsDestructive(String name) {
    return DESTROYS.matcher(name).matches();
  }

  /** A write that this method can reach, such as {@code OrderMapper.update}, or null. */
  String writeIn(MethodNode start) {
    Set<MethodNode> seen = new HashSet<>(Collections.singleton(start));
    Deque<MethodNode> queue = new ArrayDeque<>(seen);
    while (!queue.isEmpty()) {
      for (MethodInsnNode call : Code.calls(queue.remove())) {
        if (WRITES.matcher(call.name).matches() && STORES.matcher(call.owner).matches()) {
          return Code.nameOf(call);
        }
        if (application.isOwn(call.owner) && seen.size() < MAX_METHODS) {
          targets
              .computeIfAbsent(call.owner + "." + call.name + call.desc, key -> targetsOf(call))
              .stream()
              .filter(seen::add)
              .forEach(queue::add);
        }
      }
    }
    return null;
  }

  private List<MethodNode> targetsOf(MethodInsnNode call) {
    Class<?> called = application.load(call.owner);
    List<Class<?>> owners = Reflect.supertypes(called);
    owners.addAll(application.implementationsOf(called));
    List<MethodNode> found = new ArrayList<>();
    for (Class<?> owner : owners) {
      MethodNode target = Code.among(application.code(owner), call.name, call.desc);
      if (target != null) {
        found.add(target);
      }
    }
    return found;
  }
}
