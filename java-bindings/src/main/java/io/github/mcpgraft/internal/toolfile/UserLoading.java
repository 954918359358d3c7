package io.github.mcpgraft.internal.toolfile;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.host.identity.SaToken;
import io.github.mcpgraft.internal.host.identity.SaTokenAccount;
import io.github.mcpgraft.internal.host.identity.SecurityFramework;
import io.github.mcpgraft.internal.host.identity.WildFlySecurity;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Reflect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The keys under {@code run-as}: from a caller's name to an account, and from that to a user. */
final class UserLoading {
  private static final String USER_DETAILS =
      "org.springframework.security.core.userdetails.UserDetails";

  private final Beans beans;
  private final Set<SecurityFramework> frameworks = EnumSet.noneOf(SecurityFramework.class);
  private final Map<String, Predicate<String>> activeValues = new LinkedHashMap<>();
  private final List<Chain.Steps> activeTests = new ArrayList<>();
  private final Map<BiConsumer<SaTokenAccount, Object>, Chain.Steps> loginValues =
      new LinkedHashMap<>();
  private String loginType;
  private String account;
  private Chain.Steps load;
  private Chain.Steps principal;
  private Chain.Steps authorities;
  private boolean loadsOnlyActive;
  private boolean ofContainer;

  UserLoading(Beans beans) {
    this.beans = beans;
  }

  /**
   * The user is Spring Security's. Unless load is set, its UserDetailsService finds the account.
   */
  public void springSecurity() {
    frameworks.add(SecurityFramework.SPRING);
  }

  /** The user is Shiro's, and the principal is what its first realm would store at login. */
  public void shiro() {
    frameworks.add(SecurityFramework.SHIRO);
  }

  /** The user is Sa-Token's, and the principal is its login id. */
  public void saToken() {
    frameworks.add(SecurityFramework.SA_TOKEN);
  }

  /** The type of Sa-Token's StpLogic, if it is not StpUtil's. */
  public void loginType(String type) {
    saToken();
    loginType = type;
  }

  /** Takes the account, and gives what Sa-Token's token session holds under this key. */
  public void tokenSession(String key, Chain.Steps steps) {
    keep(steps, (login, value) -> login.tokenSession.put(key, value));
  }

  /** Takes the account, and gives what Sa-Token's account session holds under this key. */
  public void session(String key, Chain.Steps steps) {
    keep(steps, (login, value) -> login.session.put(key, value));
  }

  /** Takes the account, and gives this claim of Sa-Token's JWT. */
  public void tokenExtra(String key, Chain.Steps steps) {
    keep(steps, (login, value) -> login.tokenExtra.put(key, value));
  }

  private void keep(Chain.Steps steps, BiConsumer<SaTokenAccount, Object> place) {
    saToken();
    loginValues.put(place, steps);
  }

  /** The user is that of the application's security domain in WildFly. */
  public void container() {
    ofContainer = true;
  }

  /** Runs every caller as this one account. */
  public void account(String name) {
    account = name;
  }

  /** Takes the caller's name, and gives the account or null. */
  public void load(Chain.Steps steps) {
    load = steps;
  }

  /** The account is active only if this property has one of these values. */
  public void activeWhen(String property, Object value, Object... otherValues) {
    activeValues.merge(property, among(value, otherValues), Predicate::and);
  }

  /** The account is refused if this property has one of these values. */
  public void inactiveWhen(String property, Object value, Object... otherValues) {
    activeValues.merge(property, among(value, otherValues).negate(), Predicate::and);
  }

  private static Predicate<String> among(Object value, Object... others) {
    return Stream.concat(Stream.of(value), Stream.of(others)).map(String::valueOf).collect(toList())
        ::contains;
  }

  /** Takes the account, and tells whether it is active. */
  public void activeIf(Chain.Steps steps) {
    activeTests.add(steps);
  }

  /** Says that load itself gives no account that is disabled, locked or deleted. */
  public void loadsOnlyActive() {
    loadsOnlyActive = true;
  }

  /** Takes the account, and gives what a login would store; the account itself unless set. */
  public void principal(Chain.Steps steps) {
    principal = steps;
  }

  /**
   * Takes the account, and gives its authorities' names, for a principal that is no UserDetails.
   */
  public void authorities(Chain.Steps steps) {
    authorities = steps;
  }

  Function<String, HostUser> users() {
    if (ofContainer) {
      return containerUsers();
    }
    if (load == null && !frameworks.contains(SecurityFramework.SPRING)) {
      throw new Misuse(
          "write spring-security, or say how an account is found with load: BEAN.METHOD.");
    }
    List<String> usual = Collections.singletonList(USER_DETAILS + "Service.loadUserByUsername");
    Chain finder = new Chain(beans, load == null ? usual : load.texts, String.class);
    Predicate<Object> isActive = activeTest(finder.resultType());
    Chain toPrincipal = principal == null ? null : chain(principal, finder.resultType());
    Chain granted =
        authorities == null
            ? null
            : chain(authorities, finder.resultType()).giving(Collection.class);
    BiFunction<Object, Object, HostUser> toUser =
        userOf(
            (toPrincipal == null ? finder : toPrincipal).resultType(),
            finder.resultType(),
            granted);
    return caller -> {
      Object found = find(finder, account == null ? caller : account);
      if (found == null || !isActive.test(found)) {
        return null;
      }
      Object stored = toPrincipal == null ? found : toPrincipal.call(found);
      return stored == null ? null : toUser.apply(stored, found);
    };
  }

  private Function<String, HostUser> containerUsers() {
    boolean hasTest = !activeValues.isEmpty() || !activeTests.isEmpty();
    if (hasTest
        || load != null
        || principal != null
        || authorities != null
        || !frameworks.isEmpty()) {
      throw new Misuse(
          "the container finds its users itself, so only account may stand beside it.");
    }
    return WildFlySecurity.users().compose(caller -> account == null ? caller : account);
  }

  /** Its steps take the account. */
  private Chain chain(Chain.Steps steps, Class<?> account) {
    return new Chain(beans, steps.texts, account);
  }

  private Object find(Chain finder, String name) {
    try {
      return finder.call(name);
    } catch (RuntimeException failure) {
      if (Reflect.supertypes(failure.getClass()).stream()
          .map(Class::getSimpleName)
          .anyMatch(
              it ->
                  it.matches(
                      "(UsernameNotFound|Account(Status)?|EmptyResultDataAccess|NoResult)Exception"))) {
        return null;
      } else if (load == null && failure instanceof NullPointerException) {
        throw new IllegalStateException(
            "Loading the user failed. If the UserDetailsService also checks a password, name its"
                + " other steps under run-as, as scan drafts them.",
            failure);
      }
      throw failure;
    }
  }

  private Predicate<Object> activeTest(Class<?> account) {
    // A principal that is built from the account often says that it is enabled, whatever the
    // account says.
    boolean testsItself =
        Reflect.is(account, USER_DETAILS) || HostUser.class.isAssignableFrom(account);
    if (activeValues.isEmpty() && activeTests.isEmpty() && !loadsOnlyActive && !testsItself) {
      throw new Misuse(
          "nothing tests that the %s is active, so a disabled user could call. Add active-when:"
              + " {PROPERTY: VALUE}, active-if: BEAN.METHOD, or loads-only-active: true.",
          account.getSimpleName());
    }
    List<Predicate<Object>> tests = new ArrayList<>();
    activeValues.forEach(
        (property, values) -> {
          Chain value = new Chain(beans, Arrays.asList(property.split("\\.")), account);
          tests.add(
              found -> {
                Object actual = value.call(found);
                return values.test(actual == null ? "null" : Choices.code(actual));
              });
        });
    for (Chain.Steps steps : activeTests) {
      Chain test = chain(steps, account).giving(Boolean.class);
      tests.add(found -> Boolean.TRUE.equals(test.call(found)));
    }
    if (Reflect.is(account, USER_DETAILS)) {
      tests.add(found -> FrameworkUsers.Spring.of(found, null) != null);
    }
    return found -> tests.stream().allMatch(test -> test.test(found));
  }

  /** From a principal and its account to the user. */
  private BiFunction<Object, Object, HostUser> userOf(
      Class<?> principalType, Class<?> accountType, Chain granted) {
    if (HostUser.class.isAssignableFrom(principalType)) {
      return (user, found) -> (HostUser) user;
    }
    List<SecurityFramework> usable = SecurityFramework.present();
    usable.removeIf(it -> !it.isLinked() || !(frameworks.isEmpty() || frameworks.contains(it)));
    if (usable.size() != 1) {
      throw new Misuse(
          usable.isEmpty()
              ? "the application lacks that framework. Without Spring Security, Shiro or Sa-Token, leave run-as out."
              : "the application has "
                  + usable.stream().map(Object::toString).collect(joining(" and "))
                  + ". Add spring-security: true, shiro: true or sa-token: true.");
    }
    if (usable.get(0) == SecurityFramework.SA_TOKEN) {
      return saTokenUser(principalType, accountType);
    }
    return usable.get(0) == SecurityFramework.SPRING
        ? (stored, found) ->
            FrameworkUsers.Spring.of(stored, granted == null ? null : granted.call(found))
        : FrameworkUsers.Shiro.of(beans);
  }

  private BiFunction<Object, Object, HostUser> saTokenUser(Class<?> idType, Class<?> accountType) {
    if (!SaTokenAccount.isId(Kind.boxed(idType)) && !idType.isAssignableFrom(String.class)) {
      throw new Misuse(
          "a %s is no login id. Name what the application passes to StpUtil.login, as in principal: id.",
          idType.getSimpleName());
    } else if (authorities != null) {
      throw new Misuse(
          "Sa-Token asks its StpInterface for a user's rights. Leave authorities out.");
    }
    Map<BiConsumer<SaTokenAccount, Object>, Chain> values = new LinkedHashMap<>();
    loginValues.forEach(
        (place, steps) ->
            values.put(
                place,
                steps.texts.equals(Collections.singletonList("this"))
                    ? null
                    : chain(steps, accountType)));
    SaToken library = new SaToken();
    return (id, found) -> {
      SaTokenAccount login = new SaTokenAccount(id);
      login.loginType = loginType;
      values.forEach(
          (place, value) -> place.accept(login, value == null ? found : value.call(found)));
      return library.userOf(login);
    };
  }
}
