package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.cli.Progress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the services, and the methods that their callers can reach. */
final class Services {
  private static final String SERVICE_NAME = ".*(Service|Manager|Facade|Biz)(Impl|Bean)?";
  private static final String PLUMBING =
      "toString|hashCode|equals|init|destroy|afterPropertiesSet|<init>|loadUserByUsername";
  private static final int NOT_CALLABLE = Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;

  private final Application application;
  private final Map<String, List<Handler>> handlers;

  Services(Application application) {
    this.application = application;
    handlers = Handler.byCallee(application);
  }

  boolean hasHandlers() {
    return !handlers.isEmpty();
  }

  List<Candidate> candidates() {
    List<ClassNode> services =
        application.ownClasses().stream().filter(Services::isService).collect(Collectors.toList());
    Progress progress = new Progress("Reading services", services.size());
    List<Candidate> candidates = new ArrayList<>();
    for (ClassNode service : services) {
      candidates.addAll(methodsOf(service));
      progress.step();
    }
    return candidates;
  }

  private static boolean isService(ClassNode type) {
    return (type.access & Opcodes.ACC_ABSTRACT) == 0
        && !Handler.isController(type)
        && (Marks.of(type).has("Service|DubboService|Stateless")
            || type.name.matches(SERVICE_NAME));
  }

  private List<Candidate> methodsOf(ClassNode service) {
    Map<String, TypeName> supertypes = application.supertypes(new TypeName(service.name));
    Map<String, Candidate> bySignature = new LinkedHashMap<>();
    for (TypeName supertype : supertypes.values()) {
      ClassNode declarer =
          application.isOwn(supertype.name) ? application.find(supertype.name) : null;
      for (MethodNode method :
          declarer == null ? Collections.<MethodNode>emptyList() : declarer.methods) {
        if ((method.access & (NOT_CALLABLE | Opcodes.ACC_PUBLIC)) == Opcodes.ACC_PUBLIC
            && !isPlumbing(declarer, method)) {
          List<TypeName> types = new Signature(declarer, supertype).typesOf(method);
          TypeName result = types.remove(types.size() - 1);
          String signature =
              method.name
                  + types.stream()
                      .map(type -> type.name.equals(TypeName.ARRAY) ? type.toString() : type.name)
                      .collect(Collectors.toList());
          Candidate candidate =
              bySignature.computeIfAbsent(
                  signature, key -> describe(service, method, types, result));
          candidate.declarers.add(declarer);
          candidate.declarations.add(method);
        }
      }
    }
    List<Candidate> candidates = new ArrayList<>(bySignature.values());
    Map<String, Long> sameName =
        candidates.stream()
            .collect(Collectors.groupingBy(c -> c.method.name, Collectors.counting()));
    for (Candidate candidate : candidates) {
      candidate.overloaded = sameName.get(candidate.method.name) > 1;
      candidate.beanType = beanTypeOf(candidate, supertypes.keySet());
      for (String owner : supertypes.keySet()) {
        // A generic base is shared with other services, and so are the calls to it.
        if (owner.equals(service.name)
            || application.implementationsOf(owner).size() == 1
            || owner.equals(candidate.beanType)) {
          candidate.declarations.stream()
              .flatMap(
                  d ->
                      handlers
                          .getOrDefault(
                              Handler.keyOf(owner, d.name, d.desc), Collections.emptyList())
                          .stream())
              .filter(handler -> !candidate.handlers.contains(handler))
              .forEach(candidate.handlers::add);
        }
      }
    }
    candidates.removeIf(c -> c.beanType == null || !JavaText.isName(c.beanType));
    return candidates;
  }

  /** Lifecycle methods, and the accessors through which a service gets its collaborators. */
  private static boolean isPlumbing(ClassNode declarer, MethodNode method) {
    return method.name.matches(PLUMBING)
        || Marks.of(method)
            .has("Autowired|Inject|Resource|PostConstruct|PreDestroy|Scheduled|Bean|\\w*Listener")
        || declarer.fields.stream()
            .anyMatch(
                field ->
                    (method.name.equalsIgnoreCase("set" + field.name)
                            && method.desc.equals("(" + field.desc + ")V"))
                        || (method.name.equalsIgnoreCase("get" + field.name)
                            && field.desc.matches(".*(Dao|DAO|Mapper|Repository|Service);")));
  }

  private static Candidate describe(
      ClassNode service, MethodNode method, List<TypeName> parameters, TypeName result) {
    Candidate candidate = new Candidate();
    candidate.service = service;
    candidate.method = method;
    candidate.parameterTypes = parameters;
    candidate.result = result;
    for (int i = 0; i < parameters.size(); i++) {
      candidate.parameterNames.add(Code.parameterName(method, i));
    }
    return candidate;
  }

  /** Null if the service has an interface of the application's, and the method is in none. */
  private String beanTypeOf(Candidate candidate, Iterable<String> supertypes) {
    boolean hasInterface = false;
    for (String name : supertypes) {
      ClassNode type = application.isOwn(name) ? application.find(name) : null;
      if (type != null && isPublicInterface(type) && !type.name.equals(candidate.service.name)) {
        hasInterface = true;
        Map<String, TypeName> inherited = application.supertypes(new TypeName(name));
        if (candidate.declarers.stream()
            .anyMatch(declarer -> inherited.containsKey(declarer.name))) {
          return name;
        }
      }
    }
    return hasInterface || (candidate.service.access & Opcodes.ACC_PUBLIC) == 0
        ? null
        : candidate.service.name;
  }

  private static boolean isPublicInterface(ClassNode type) {
    int wanted = Opcodes.ACC_PUBLIC | Opcodes.ACC_INTERFACE;
    return (type.access & wanted) == wanted;
  }
}
