package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.spec.Effect;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.objectweb.asm.tree.MethodInsnNode;

/** Guesses whether a method writes. Names and HTTP methods lie, so it also follows the calls. */
final class Effects {
  private static final Pattern READS =
      words(
          "get|find|list|query|select|search|count|load|fetch|page|detail|tree|is|has|exists?"
              + "|lacks|matches|contains|lookup|read|show|view|retrieve|index|info|export|download|preview|importTemplate");
  private static final String DESTROYING =
      "delete|del|remove|drop|purge|clear|clean|truncate|cancel|close|reset|force";
  private static final Pattern DESTROYS = words(DESTROYING);
  private static final Pattern CHANGES =
      words(
          DESTROYING
              + "|insert|update|save|create|add|edit|modify|change|set|send|submit|approve|reject|pay|refund"
              + "|lock|unlock|enable|disable|start|stop|pause|resume|run|trigger|refresh|reload|sync|synch|mark|toggle");
  private static final Pattern WRITES =
      words(
          "(batch|bulk)?(?i:insert|update|upsert|delete|remove|save|persist|merge|send|publish)"
              + "|execute(Large)?(Update|Batch)|convertAndSend|incr|increment|decr|decrement");

  /** A call to code that we do not read counts as a write only on one of these. */
  private static final Pattern STORES =
      Pattern.compile(
          ".*(Mapper|Dao|DAO|Repository|Service|Client|\\wTemplate|Operations|Session|EntityManager"
              + "|Query|Statement|Sender|Producer)(Impl)?");

  private static final Pattern FILE_WRITES =
      Pattern.compile(
          "java/io/File\\.(delete|renameTo)|(java/nio/file/Files|org/apache/commons/io/FileUtils)\\.(write(?!r)|delete|move|forceDelete).*");

  private final Application application;

  Effects(Application application) {
    this.application = application;
  }

  private static Pattern words(String verbs) {
    return Pattern.compile("(" + verbs + ")(?!\\p{Ll}).*");
  }

  void judge(Candidate candidate) {
    String name = candidate.name();
    String logged = loggedAction(candidate.method.annotations());
    boolean soundsLikeRead =
        (READS.matcher(name).matches()
                && !name.matches(".*(And|Or)(Create|Save|Update|Delete|Lock).*"))
            || candidate.method.annotations().says(true, "Transactional.readOnly");
    boolean reads;
    if (!candidate.isEndpoint()) {
      reads = soundsLikeRead && candidate.method.returnType.raw != void.class;
    } else if ("GET".equals(candidate.verb)) {
      reads = !CHANGES.matcher(name).matches();
    } else {
      reads = soundsLikeRead && (candidate.verb == null || candidate.verb.equals("POST"));
    }
    reads &= !CHANGES.matcher(logged).matches();
    String write = reads ? writeIn(candidate) : null;
    if (write != null) {
      candidate.warnings.add("WRITES: it looks like a read, but reaches " + write + ".");
    }
    boolean destroys =
        DESTROYS.matcher(name).matches()
            || DESTROYS.matcher(logged).matches()
            || "DELETE".equals(candidate.verb);
    candidate.effect =
        reads && write == null ? Effect.READ_ONLY : destroys ? Effect.DESTRUCTIVE : Effect.WRITES;
  }

  /** The kind of action that the application's own log annotation names, or nothing. */
  private static String loggedAction(Annotated marks) {
    return Objects.toString(
            Wording.logged(marks, "businessType", "type", "action", "operateType"), "")
        .toLowerCase(Locale.ROOT);
  }

  /** A write that it can reach, such as {@code OrderMapper.update}, or null. */
  private String writeIn(Candidate candidate) {
    Statements.Statement own =
        application.statements().of(candidate.method.owner, candidate.name());
    if ((own != null && own.writes) || candidate.method.annotations().has("Modifying")) {
      return "a statement that changes rows";
    }
    return application
        .graph
        .callsFrom(candidate.code)
        .filter(this::writes)
        .map(Code::nameOf)
        .findFirst()
        .orElse(null);
  }

  private boolean writes(MethodInsnNode call) {
    Statements.Statement statement = application.statements().of(call);
    return (statement != null && statement.writes)
        || (WRITES.matcher(call.name).matches() && STORES.matcher(call.owner).matches())
        || (call.owner.contains("File")
            && FILE_WRITES.matcher(call.owner + "." + call.name).matches());
  }
}
