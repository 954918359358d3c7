package io.github.mcpgraft.internal.cli.scan;

import static java.util.stream.Collectors.joining;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds how the application loads a user by name alone, and when it refuses one. */
final class IdentityDraft implements Opcodes {
  /** Code that calls these works only inside a login, where there is a password or a captcha. */
  private static final Pattern NEEDS_LOGIN =
      Pattern.compile("getCredentials|matchesPassword|checkpw|(check|validate|verify)Captcha");

  final List<String> lines = new ArrayList<>();

  /** Whether callers bring the application's own credentials, and no key. */
  boolean usesLogin;

  /** Whether the draft leaves something to fill in. */
  boolean isOpen;

  private final Application application;
  private final Constants constants;

  IdentityDraft(Application application, Host host) {
    this.application = application;
    constants = new Constants(application);
    List<Class<?>> services = new ArrayList<>();
    List<Class<?>> realms = new ArrayList<>();
    List<Method> beans = new ArrayList<>();
    application.forEachOwn(
        type -> {
          if (!Modifier.isAbstract(type.getModifiers())) {
            if (Reflect.supertypes(type).stream()
                .anyMatch(it -> it.getSimpleName().equals("UserDetailsService"))) {
              services.add(type);
            } else if (methodOf(type, "doGetAuthenticationInfo") != null) {
              realms.add(type);
            }
          }
          Stream.of(type.getDeclaredMethods())
              .filter(
                  it ->
                      it.getReturnType()
                          .getSimpleName()
                          .matches("\\w*UserDetails(Service|Manager)"))
              .filter(it -> new Annotated().add(it.getDeclaredAnnotations()).has("Bean"))
              .forEach(beans::add);
        });
    if (!services.isEmpty() || !beans.isEmpty()) {
      draftSpring(services, beans);
    } else if (!realms.isEmpty()) {
      draftChain("shiro", realms.get(0), methodOf(realms.get(0), "doGetAuthenticationInfo"));
    } else if (host.springSecurity || host.shiro || host.saToken || host.hasContainerLogin) {
      usesLogin = true;
      add(
          "# No way to load a user by name was found, so callers sign in as they do to the application.",
          "application-login: true");
    } else if (!host.urlGuards.isEmpty()) {
      isOpen = true;
      add(
          "# IDENTITY: the application has a login of its own ("
              + YamlText.comment(host.urlGuards.get(0))
              + ").",
          "# Name the method that issues its token for a user's name, in one of these:",
          "# endpoint-header: {Authorization: BEAN.METHOD}",
          "# endpoint-cookie: {NAME: BEAN.METHOD}");
    } else {
      add("# The application has no login, so tools run as nobody.", "no-host-identity: true");
    }
  }

  private void add(String... more) {
    Collections.addAll(lines, more);
  }

  private MethodNode methodOf(Class<?> type, String name) {
    return Reflect.supertypes(type).stream()
        .flatMap(it -> application.code(it).stream())
        .filter(it -> it.name.equals(name) && (it.access & (ACC_BRIDGE | ACC_ABSTRACT)) == 0)
        .findFirst()
        .orElse(null);
  }

  private void draftSpring(List<Class<?>> services, List<Method> beans) {
    MethodNode loader = services.isEmpty() ? null : methodOf(services.get(0), "loadUserByUsername");
    if (loader != null
        && application
            .graph
            .callsFrom(loader)
            .anyMatch(call -> NEEDS_LOGIN.matcher(call.name).matches())) {
      add("# Its UserDetailsService also checks a password, so these are its other steps.");
      draftChain("spring-security", services.get(0), loader);
    } else if (services.size() > 1 || beans.size() > 1) {
      String bean = beans.isEmpty() ? services.get(0).getName() : beans.get(0).getName();
      add(
          "# There are several UserDetailsServices. Check that this one has the callers' accounts.",
          "run-as: {spring-security: true, load: "
              + YamlText.value(bean + ".loadUserByUsername")
              + "}");
    } else {
      add("run-as: spring-security");
    }
  }

  private void draftChain(String framework, Class<?> owner, MethodNode login) {
    add("run-as:", "  " + framework + ": true");
    for (MethodNode method : application.graph.from(login)) {
      for (MethodInsnNode call : application.graph.callsIn(method)) {
        Type account = Type.getReturnType(call.desc);
        if (call.desc.startsWith("(Ljava/lang/String;)L")
            && !call.name.equals("valueOf")
            && application.isOwn(call.owner)
            && application.isOwn(account.getInternalName())) {
          add("  load: " + stepOf(call));
          draftTests(method, application.load(account.getInternalName()));
          draftPrincipal(owner, login, account, framework.equals("shiro"));
          return;
        }
      }
    }
    leaveOpen("name the method that finds an account by its name", "load: BEAN.METHOD");
  }

  private void leaveOpen(String what, String line) {
    isOpen = true;
    add("  # IDENTITY: " + what + ".", "  # " + line);
  }

  private static String stepOf(MethodInsnNode call) {
    return YamlText.value(call.owner.replace('/', '.') + "." + call.name);
  }

  private void draftPrincipal(Class<?> owner, MethodNode login, Type account, boolean isShiro) {
    boolean wraps = false;
    for (MethodInsnNode call : application.graph.callsIn(login)) {
      String made = Type.getReturnType(call.desc).getInternalName();
      boolean isPrincipal =
          made.endsWith("/UserDetails")
              || (application.isOwn(made) && !made.equals(account.getInternalName()));
      boolean isPublic =
          application.graph.targetsOf(call).stream().anyMatch(it -> Modifier.isPublic(it.access));
      if (call.desc.startsWith("(" + account + ")L") && isPrincipal && isPublic) {
        add("  principal: " + stepOf(call));
        return;
      }
      wraps |=
          call.name.equals("<init>")
              && application.isOwn(call.owner)
              && call.desc.contains(account.toString());
    }
    boolean isItsOwn =
        Reflect.supertypes(application.load(account.getInternalName())).stream()
            .anyMatch(it -> it.getSimpleName().equals("UserDetails"));
    if (wraps || !(isShiro || isItsOwn)) {
      leaveOpen(
          "name what makes the principal, as " + owner.getSimpleName() + " does",
          "principal: BEAN.METHOD");
    }
  }

  /** Each comparison of one of the account's properties that ends in an exception. */
  private void draftTests(MethodNode method, Class<?> account) {
    Set<String> descriptors =
        Reflect.supertypes(account).stream().map(Type::getDescriptor).collect(Collectors.toSet());
    Map<String, Map<String, List<String>>> tests = new TreeMap<>();
    String property = null;
    String constant = null;
    String called = "";
    String usual = null;
    boolean isClear = true;
    for (AbstractInsnNode step : method.instructions) {
      if (step instanceof JumpInsnNode
          && property != null
          && !property.equalsIgnoreCase("password")) {
        boolean throwsOnJump = endsInThrow(((JumpInsnNode) step).label);
        int opcode = step.getOpcode();
        if ((throwsOnJump || endsInThrow(step.getNext()))
            && opcode != IFNULL
            && opcode != IFNONNULL) {
          boolean byEquals = called.startsWith("equals");
          boolean jumpsIfSame = byEquals ? opcode == IFNE : opcode == IFEQ || opcode == IF_ICMPEQ;
          String value =
              constant != null || byEquals ? constant : called.equals("flag") ? "false" : "0";
          isClear &=
              value != null
                  && !called.equals("other")
                  && (opcode == IFEQ
                      || opcode == IFNE
                      || opcode == IF_ICMPEQ
                      || opcode == IF_ICMPNE);
          // A list of the active states fails safe, so it is preferred where it is known.
          boolean refusesValue = jumpsIfSame == throwsOnJump;
          List<String> values =
              tests
                  .computeIfAbsent(
                      refusesValue && usual == null ? "inactive-when" : "active-when",
                      key -> new LinkedHashMap<>())
                  .computeIfAbsent(property, key -> new ArrayList<>());
          value = refusesValue && usual != null ? usual : value;
          values.remove(value);
          values.add(value);
        }
      }
      int opcode = step.getOpcode();
      if (step instanceof JumpInsnNode || opcode == ATHROW || opcode == ASTORE || opcode == POP) {
        property = constant = usual = null;
        called = "";
      } else if (Code.propertyRead(step, descriptors) != null) {
        property = Code.propertyRead(step, descriptors);
        String type =
            step instanceof FieldInsnNode
                ? ((FieldInsnNode) step).desc
                : ((MethodInsnNode) step).desc;
        called = type.matches(".*(Z|Boolean;)") ? "flag" : "";
      } else if (step instanceof MethodInsnNode && property != null) {
        String name = ((MethodInsnNode) step).name;
        called =
            name.startsWith("equals")
                ? name
                : name.matches("\\w+Value|valueOf|get\\w+") ? called : "other";
      } else if (constants.of(step) != null) {
        constant = constants.of(step);
        usual = step instanceof FieldInsnNode ? usualStateBeside((FieldInsnNode) step) : null;
      }
    }
    if (tests.isEmpty() || !isClear) {
      leaveOpen("say which accounts are active", "active-when: {PROPERTY: VALUE}");
      return;
    }
    tests.forEach(
        (key, values) ->
            add(
                "  "
                    + key
                    + ": "
                    + values.entrySet().stream()
                        .map(
                            it -> YamlText.value(it.getKey()) + ": " + YamlText.list(it.getValue()))
                        .collect(joining(", ", "{", "}"))));
  }

  /** The code for "active" in the enum of a state, or null. */
  private String usualStateBeside(FieldInsnNode state) {
    return Stream.of("OK", "NORMAL", "ACTIVE", "ENABLE", "ENABLED")
        .map(name -> constants.of(new FieldInsnNode(GETSTATIC, state.owner, name, state.desc)))
        .filter(code -> code != null && application.isOwn(state.owner))
        .findFirst()
        .orElse(null);
  }

  private static boolean endsInThrow(AbstractInsnNode start) {
    AbstractInsnNode step = start;
    while (step != null
        && !(step instanceof JumpInsnNode)
        && step.getOpcode() != ATHROW
        && !(step.getOpcode() >= IRETURN && step.getOpcode() <= RETURN)) {
      step = step.getNext();
    }
    return step != null && step.getOpcode() == ATHROW;
  }
}
