package io.github.mcpgraft;

import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.host.ApplicationLogin;
import io.github.mcpgraft.internal.host.HostClasses;
import io.github.mcpgraft.internal.host.HostDefaults;
import io.github.mcpgraft.internal.host.HostParameters;
import io.github.mcpgraft.internal.host.ModelAttributes;
import io.github.mcpgraft.internal.host.RunAs;
import io.github.mcpgraft.internal.host.SecurityFramework;
import io.github.mcpgraft.internal.host.ThreadLocalFence;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * How tools relate to the host's own users. Old code without a user often applies no row filter, so
 * where Spring Security, Shiro or EJB is present one of {@link #runAs}, {@link #applicationLogin()}
 * and {@link #noHostIdentity} must be chosen.
 *
 * @param <B> the builder
 */
public abstract class HostSettings<B extends HostSettings<B>> extends SafetySettings<B> {
  private static final String RUN_AS = "runAs(...)";
  private static final String NONE = "noHostIdentity()";

  private final Set<String> identityChoices = new LinkedHashSet<>();
  private ApplicationLogin login;
  private boolean keepsThreadLocals;
  private final Set<ThreadLocal<?>> keptThreadLocals = new HashSet<>();

  HostSettings() {
    registration.parameterSources.add(new HostParameters());
  }

  /**
   * Runs each call as one of the host's users, who is looked up afresh every time. Hooks added
   * after this run as that user too.
   *
   * @param users finds the user for a caller's name, or gives null to refuse the call; see {@code
   *     spring.SpringUsers} and {@code shiro.ShiroUsers}
   */
  public B runAs(Function<String, ? extends HostUser> users) {
    if (!identityChoices.add(RUN_AS)) {
      registration.problem("runAs(...) is called twice. Give it one function for all callers.");
    }
    return aroundCall(new RunAs(users));
  }

  /**
   * Admits whoever the application's own filters have signed in, by Spring Security, Shiro or the
   * container, and runs each call as that user. The mount must lie behind those filters.
   */
  public B applicationLogin() {
    return useLogin(null);
  }

  /**
   * Like {@link #applicationLogin()}, for an application whose principal is a class of its own.
   *
   * @param name gives the caller's name, which must be unique, such as {@code
   *     SysUser::getLoginName}
   */
  public <P> B applicationLogin(Class<P> principalType, Function<P, String> name) {
    return useLogin(principal -> name.apply(principalType.cast(principal)));
  }

  private B useLogin(Function<Object, String> names) {
    identityChoices.add("applicationLogin()");
    if (login == null) {
      login = new ApplicationLogin(names);
      authenticator(login).aroundCall(login);
    }
    return self();
  }

  /** Whether the mount has to lie behind the application's filters, as its login is used. */
  public boolean usesApplicationLogin() {
    return login != null;
  }

  /** Says that the tools need no user of the host's: they filter no rows and check no roles. */
  public B noHostIdentity() {
    identityChoices.add(NONE);
    return self();
  }

  /**
   * Leaves on the thread what a call puts in thread-locals, for a filter that reads it afterwards.
   * By default it is taken back, so that it cannot reach the next caller.
   */
  public B keepThreadLocals() {
    keepsThreadLocals = true;
    return self();
  }

  /** Lets one thread-local that never holds a user, such as a counter, outlive calls. */
  public B keepThreadLocal(ThreadLocal<?> local) {
    checkOpen();
    keptThreadLocals.add(Objects.requireNonNull(local, "local"));
    return self();
  }

  /** The same for one in a static field, which may be private. */
  public B keepThreadLocal(Class<?> owner, String field) {
    for (Field declared : owner.getDeclaredFields()) {
      if (declared.getName().equals(field)
          && Modifier.isStatic(declared.getModifiers())
          && ThreadLocal.class.isAssignableFrom(declared.getType())) {
        return keepThreadLocal((ThreadLocal<?>) Reflect.read(declared, null));
      }
    }
    throw new IllegalArgumentException(
        owner.getName() + " has no static ThreadLocal named " + field + ".");
  }

  /**
   * Validates with this Bean Validation {@code Validator}, in place of the default one. The Spring
   * and WAR entry points pass the application's own.
   */
  public B validator(Object validator) {
    checkOpen();
    registration.validator = validator;
    return self();
  }

  /**
   * Keeps from callers what the {@code @ModelAttribute} methods of this {@code @ControllerAdvice}
   * class supply to handlers. The Spring and WAR entry points do this for every such bean.
   */
  public B controllerAdvice(Class<?> advice) {
    checkOpen();
    registration.parameterSources.add(new ModelAttributes(advice));
    return self();
  }

  @Override
  void contribute() {
    super.contribute();
    List<SecurityFramework> frameworks = SecurityFramework.present();
    checkIdentityChoice(frameworks);
    registration.hooks.addAll(0, HostDefaults.hooks(frameworks));
    if (!keepsThreadLocals) {
      registration.fence = new ThreadLocalFence(keptThreadLocals);
      // So that a JDK whose threads cannot be read fails the start, and not each call.
      registration.onOpen.add(engine -> registration.fence.get());
    }
  }

  private void checkIdentityChoice(List<SecurityFramework> frameworks) {
    if (identityChoices.size() > 1) {
      registration.problem(
          String.join(" and ", identityChoices) + " exclude each other. Choose one.");
    }
    if (login != null && !"container".equals(registration.transport)) {
      registration.problem(
          "applicationLogin() needs the application's filters, and so a servlet transport."
              + " On this transport use runAs(...).");
    }
    if (identityChoices.isEmpty() && HostClasses.hasEjb()) {
      registration.problem(
          "EJB is present, and the container runs a bean as \"anonymous\" for a caller whom it has"
              + " not signed in. Choose applicationLogin() to use the container's login, runAs(...)"
              + " with a HostUser that signs in to the container, or noHostIdentity().");
    }
    for (SecurityFramework framework : frameworks) {
      if (identityChoices.isEmpty()) {
        registration.problem(
            framework
                + " is present, and code that finds no user often applies no row filter. Choose"
                + " runAs(...) to run as a real user, applicationLogin() to use the application's"
                + " own login, or noHostIdentity().");
      } else if (!identityChoices.contains(NONE) && framework.sharesOneUser()) {
        registration.problem(SecurityFramework.SHARED_USER);
      } else {
        Log.MAIN.info(
            "Tools bypass "
                + framework
                + "'s URL rules for the pages that call the same code. Its method annotations apply."
                + " Use requiresAuthority(...) on a tool in place of a URL rule.");
      }
    }
  }
}
