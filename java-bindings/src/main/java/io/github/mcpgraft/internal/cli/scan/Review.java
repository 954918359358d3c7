package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.tree.MethodNode;

/** Decides what a candidate does, and what speaks against turning it on. */
final class Review {
  static final Pattern PAGE_SIZE =
      Pattern.compile(
          "(?i)(page_?|per_?page_?)?size|per_?page|limit|rows|max_?(results|rows|count)");
  static final Pattern PAGE_NUMBER =
      Pattern.compile("(?i)page_?(num|number|no|index)?|(current|cur)_?page");

  /** Text of such a name tends to be spliced into SQL. */
  static final Pattern SQL_FRAGMENT =
      Pattern.compile(
          "(?i).*(order_?by|sort|sql|clause|column|data_?scope).*|order|table(_?name)?");

  /** A service trusts such an argument, since its page takes it from the login. */
  static final Pattern USER =
      Pattern.compile(
          "(?i)(current|login|cur)?_?(user|member|account|customer|admin|operator|tenant|staff|employee|buyer|principal)"
              + "_?(id|name|no|code)?s?|uid|login_?(id|name)?|created?_?by");

  private final Application application;
  private final Host host;
  private final Shapes shapes;
  private final Envelopes envelopes;
  private final Effects effects;
  private final boolean hasGuardedPages;

  Review(
      Application application,
      Host host,
      Shapes shapes,
      Envelopes envelopes,
      boolean hasGuardedPages) {
    this.application = application;
    this.host = host;
    this.shapes = shapes;
    this.envelopes = envelopes;
    this.hasGuardedPages = hasGuardedPages;
    effects = new Effects(application);
  }

  static boolean isAboutPages(String name) {
    return PAGE_SIZE.matcher(name).matches() || PAGE_NUMBER.matcher(name).matches();
  }

  static boolean isPrincipal(Class<?> type) {
    return Reflect.supertypes(type).stream()
        .anyMatch(
            it ->
                it.getSimpleName()
                    .matches(
                        "UserDetails|\\w*Principal|Authentication|(Login|Current|Session)User"));
  }

  void judge(Candidate candidate) {
    effects.judge(candidate);
    Set<String> secrets = shapes.secretsIn(candidate.method.returnType);
    if (!secrets.isEmpty()) {
      candidate.warnings.add(
          "SECRETS: reaches "
              + Names.list(secrets)
              + ". They are left out; list the rest in outputs.");
    }
    for (int i = 0; i < candidate.parameterNames.size(); i++) {
      String name = candidate.parameterNames.get(i);
      JavaType type = candidate.method.parameterTypes.get(i);
      if (name != null
          && shapes.isPlain(type)
          && shapes.isSecret(name, type)
          && !candidate.method.annotations(i).has("RequestHeader", "CookieValue")) {
        candidate.obstacles.add("it takes a secret, " + name);
      } else if (!candidate.isEndpoint()) {
        judgeParameter(candidate, name, type);
      }
    }
    // An endpoint's call meets every check that a browser's does.
    if (!candidate.isEndpoint()) {
      judgeService(candidate);
      judgeGuards(candidate);
      judgeResult(candidate);
    }
  }

  private void judgeService(Candidate candidate) {
    Class<?> service = candidate.method.owner;
    Annotated marks = Shapes.marksOf(service);
    if (candidate.isRepository && candidate.handlers.isEmpty()) {
      candidate.obstacles.add("it goes past the services to the database");
    }
    if (marks.has("Stateless", "Singleton") || (marks.has("Named") && !host.spring)) {
      candidate.obstacles.add(
          "only the container can make it, so hand it to an entry class's bean(name, object)");
    } else if (host.spring && !service.isInterface()) {
      if (!marks.has("Service", "Component", "Repository", "Named")
          && !application.isXmlBean(service)) {
        candidate.obstacles.add(
            "no annotation or XML makes " + service.getSimpleName() + " a bean");
      } else if (!Shapes.named(marks, "Profile|Conditional\\w*").isEmpty()
          || application.implementationsOf(candidate.beanType).size() > 1) {
        candidate.obstacles.add("there may be no bean of this type, or several");
      }
    } else if (!host.spring) {
      candidate.beanType = service;
      MethodNode constructor = Code.among(application.code(service), "<init>", "()V");
      boolean isShared =
          application.code(service).stream()
              .anyMatch(it -> it.name.equals("getInstance") && it.desc.startsWith("()"));
      if (!isShared
          && (constructor == null
              || !Modifier.isPublic(constructor.access & service.getModifiers()))) {
        candidate.obstacles.add(
            "hand the application's own object to an entry class's bean(name, object)");
      }
    }
  }

  private void judgeGuards(Candidate candidate) {
    for (Handler handler : candidate.handlers) {
      if (!handler.guards.isEmpty()) {
        candidate.obstacles.add(
            "it SKIPS " + String.join(" and ", handler.guards) + ", at " + handler.place);
        candidate.authorities.addAll(
            handler.authorities == null ? Collections.emptyList() : handler.authorities);
      }
    }
    if (!host.urlGuards.isEmpty()) {
      candidate.obstacles.add("it SKIPS " + host.urlGuards.get(0));
    } else if (hasGuardedPages && candidate.handlers.isEmpty()) {
      candidate.obstacles.add("no page calls it, so it may SKIP the checks that others make");
    }
  }

  private void judgeParameter(Candidate candidate, String name, JavaType type) {
    if (name == null) {
      candidate.obstacles.add("a parameter has no name; list them in parameter-names");
    } else if (isPrincipal(type.raw)
        || (USER.matcher(name).matches()
            && (shapes.isPlain(type) || candidate.parameterNames.size() > 1))) {
      candidate.obstacles.add(
          "a caller could pass any user as " + name + "; fill it with from-caller");
    } else if (shapes.isBean(type)
        && shapes.inputsOf(type).stream().anyMatch(it -> USER.matcher(it).matches())) {
      candidate.obstacles.add(
          name
              + " names a user, and may give everyone's rows without one; fill that with from-caller");
    } else if (type.raw == String.class && SQL_FRAGMENT.matcher(name).matches()) {
      candidate.obstacles.add(name + " may be spliced into SQL; fix it, or list its values");
    } else if (shapes.isBean(type)
        ? shapes.inputsOf(type).isEmpty()
        : !shapes.isPlain(type) && !type.raw.getSimpleName().equals("Pageable")) {
      candidate.obstacles.add("say what a caller may put in " + type + " " + name);
    }
  }

  private void judgeResult(Candidate candidate) {
    JavaType result = candidate.method.returnType;
    JavaType payload = envelopes.payloadOf(result);
    if (envelopes.isUnclear(result)) {
      candidate.obstacles.add(
          "say how " + result.raw.getSimpleName() + " tells failure, under envelope");
    } else if (candidate.reads() && !shapes.isKnownData(payload)) {
      candidate.obstacles.add("what " + result + " holds cannot be seen from here");
    } else if (shapes.isPlain(result) && shapes.isSecret(candidate.name(), result)) {
      candidate.obstacles.add("its name says that it returns a secret");
    }
  }
}
