package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what a write would lose or lack, if it got only the inputs that a draft lists. */
final class Writes {
  private Writes() {}

  static void judge(Candidate write, List<Candidate> all, Shapes shapes) {
    for (int i = 0; i < write.parameterNames.size(); i++) {
      JavaType bean = write.method.parameterTypes.get(i);
      if (shapes.isBean(bean) && !Review.isPrincipal(bean.raw)) {
        judgeLeftOut(write, bean, shapes);
        if ("PUT".equals(write.verb) || write.name().matches("(edit|update|modify).*")) {
          judgeUpdate(write, bean, all, shapes);
        }
      }
    }
  }

  private static void judgeLeftOut(Candidate write, JavaType bean, Shapes shapes) {
    List<String> secrets =
        shapes.settable(bean, (name, type) -> shapes.isPlain(type) && shapes.isSecret(name, type));
    if (!secrets.isEmpty()) {
      write.obstacles.add("add " + Names.list(secrets) + " to inputs if it needs that");
    }
    List<String> parts =
        shapes.settable(
            bean,
            (name, type) ->
                shapes.isBean(type) || (shapes.isList(type) && shapes.isBean(type.items())));
    if (!parts.isEmpty()) {
      String how = write.isEndpoint() ? " to inputs" : " as an input, with a lookup by id,";
      write.obstacles.add("add " + Names.list(parts) + how + " if it needs that");
    }
  }

  /** A form sends the whole record, so the handler often erases whatever it is not sent. */
  private static void judgeUpdate(
      Candidate write, JavaType bean, List<Candidate> all, Shapes shapes) {
    List<String> known = shapes.plainInputsOf(bean);
    known.addAll(variablesOf(write));
    write.loadFirst =
        all.stream()
            .filter(it -> write.isEndpoint() && "GET".equals(it.verb) && it.reads() && it.isAtRoot)
            .filter(it -> it.method.owner == write.method.owner && variablesOf(it).size() == 1)
            .filter(it -> known.containsAll(variablesOf(it)))
            .findFirst()
            .orElse(null);
    List<String> lists = shapes.settable(bean, (name, type) -> shapes.isList(type));
    if (write.loadFirst == null) {
      write.obstacles.add("it may ERASE what a caller leaves out; add load-first");
    } else if (!lists.isEmpty()) {
      write.obstacles.add(
          "it may ERASE "
              + Names.list(lists)
              + " unless load-first's answer has them; check that, or make them required");
    }
  }

  static List<String> variablesOf(Candidate candidate) {
    List<String> names = new ArrayList<>();
    Matcher variable =
        Pattern.compile("(?<!\\$)\\{(\\w+)").matcher(Objects.toString(candidate.path, ""));
    while (variable.find()) {
      names.add(variable.group(1));
    }
    return names;
  }
}
