package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.cli.common.Progress;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the services, enterprise beans and repositories, and the methods that their callers can
 * reach.
 */
final class Services {
  private static final String SERVICE_NAME = ".*(Service|Manager|Facade|Biz)(Impl|Bean)?";
  private static final String PLUMBING =
      "toString|hashCode|equals|init|destroy|afterPropertiesSet|loadUserByUsername";
  private static final String PLUMBING_MARKS =
      "Autowired|Inject|Resource|PostConstruct|PreDestroy|Scheduled|Bean|\\w*Listener";

  private final Application application;
  private final Map<String, List<Handler>> handlers;

  Services(Application application) {
    this.application = application;
    handlers = Handler.byCallee(application);
  }

  /** Whether any page checks, or asks, who is calling. */
  boolean hasGuardedHandlers() {
    return handlers.values().stream().flatMap(List::stream).anyMatch(it -> !it.guards.isEmpty());
  }

  List<Candidate> candidates() {
    Progress progress = new Progress("Looking for services", application.size());
    List<Candidate> candidates = new ArrayList<>();
    application.forEachOwn(
        type -> {
          progress.step();
          if (isService(type) || isRepository(type)) {
            candidates.addAll(methodsOf(type));
          }
        });
    return candidates;
  }

  private static boolean isService(Class<?> type) {
    return !Modifier.isAbstract(type.getModifiers())
        && !Handler.isController(type)
        && (Shapes.marksOf(type).has("Service", "DubboService", "Stateless", "Singleton")
            || type.getName().matches(SERVICE_NAME));
  }

  /** One with several implementations is drafted once, as its interface. */
  private boolean isRepository(Class<?> type) {
    boolean isOne =
        Shapes.marksOf(type).has("Repository", "Mapper")
            || type.getName().matches(".*(Repository|Dao|DAO)")
            || (type.isInterface()
                && Stream.of(type.getDeclaredMethods())
                    .anyMatch(it -> application.statements().of(type, it.getName()) != null));
    return isOne
        && type.getTypeParameters().length == 0
        && Stream.of(type.getInterfaces())
            .noneMatch(it -> application.isOwn(it) && isRepository(it));
  }

  private List<Candidate> methodsOf(Class<?> service) {
    List<Candidate> candidates = new ArrayList<>();
    application
        .methodsOf(service)
        .forEach(
            (method, code) -> {
              if (Modifier.isPublic(code.access)
                  && !Modifier.isStatic(code.access)
                  && !isPlumbing(method)) {
                candidates.add(describe(method, code));
              }
            });
    Map<String, Long> sameName =
        candidates.stream().collect(Collectors.groupingBy(Candidate::name, Collectors.counting()));
    candidates.forEach(candidate -> candidate.overloaded = sameName.get(candidate.name()) > 1);
    candidates.removeIf(c -> c.beanType == null);
    return candidates;
  }

  /** Lifecycle methods, and the accessors through which a service gets its collaborators. */
  private static boolean isPlumbing(HostMethod described) {
    Method method = described.method;
    String name = method.getName();
    return name.matches(PLUMBING)
        || !Shapes.named(described.annotations(), PLUMBING_MARKS).isEmpty()
        || Arrays.stream(method.getDeclaringClass().getDeclaredFields())
            .anyMatch(
                field ->
                    (name.equalsIgnoreCase("set" + field.getName())
                            && method.getReturnType() == void.class
                            && Arrays.equals(
                                method.getParameterTypes(), new Object[] {field.getType()}))
                        || (name.equalsIgnoreCase("get" + field.getName())
                            && field
                                .getType()
                                .getName()
                                .matches(".*(Dao|DAO|Mapper|Repository|Service)")));
  }

  private Candidate describe(HostMethod method, MethodNode code) {
    Candidate candidate = new Candidate(method, code);
    candidate.isRepository = !isService(method.owner);
    candidate.beanType = beanTypeOf(method);
    for (Class<?> owner : Reflect.supertypes(method.owner)) {
      // A generic base is shared with other services, and so are the calls to it.
      if (owner == method.owner
          || application.implementationsOf(owner).size() == 1
          || owner == candidate.beanType) {
        method.declarations.stream()
            .map(d -> Handler.keyOf(Type.getInternalName(owner), d.getName(), Code.descriptor(d)))
            .flatMap(key -> handlers.getOrDefault(key, Collections.emptyList()).stream())
            .filter(handler -> !candidate.handlers.contains(handler))
            .forEach(candidate.handlers::add);
      }
    }
    return candidate;
  }

  /** Null if the service has an interface of the application's, and the method is in none. */
  private Class<?> beanTypeOf(HostMethod method) {
    boolean hasInterface = false;
    for (Class<?> type : Reflect.supertypes(method.owner)) {
      if (application.isOwn(type) && type.isInterface() && Modifier.isPublic(type.getModifiers())) {
        hasInterface = true;
        if (method.declarations.stream()
            .map(Method::getDeclaringClass)
            .anyMatch(declarer -> application.isOwn(declarer) && declarer.isAssignableFrom(type))) {
          return type;
        }
      }
    }
    return hasInterface || !Modifier.isPublic(method.owner.getModifiers()) ? null : method.owner;
  }
}
