package io.github.mcpgraft.internal.model;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Manifest;

/**
 * Tells a library's classes from the application's. The getters of a library's class are its
 * workings, not its value, so it is not walked as a bean.
 */
final class Libraries {
  private static final String[] WELL_KNOWN =
      ("akka. cn.hutool. com.alibaba.druid. com.alibaba.fastjson com.amazonaws. com.datastax."
              + " com.fasterxml. com.google. com.ibm.db2. com.microsoft.sqlserver. com.mongodb."
              + " com.mysql. com.sun. com.vividsolutions. com.zaxxer. dm.jdbc. groovy. io.netty."
              + " io.reactivex. io.vavr. kotlin. kotlinx. microsoft.sql. net.sf. okhttp3. oracle."
              + " org.activiti. org.apache. org.bson. org.camunda. org.codehaus. org.dom4j."
              + " org.eclipse. org.elasticsearch. org.flowable. org.h2. org.hibernate. org.hsqldb."
              + " org.jdom org.joda. org.jooq. org.locationtech. org.openapitools.jackson."
              + " org.postgresql. org.quartz. org.springframework. reactor. redis.clients. scala."
              + " software.amazon. tools.jackson.")
          .split(" ");

  /** Libraries whose classes are made to be sent as they are. */
  private static final String[] PLAIN_DATA =
      ("com.baomidou. com.github.pagehelper. kotlin.Pair kotlin.Triple"
              + " org.apache.commons.lang3.tuple. org.springframework.data.domain."
              + " org.springframework.data.geo. org.springframework.hateoas."
              + " org.springframework.security.core.authority."
              + " org.springframework.security.core.GrantedAuthority"
              + " org.springframework.security.core.userdetails.")
          .split(" ");

  /** The packages that the application's tools stand in, cut to the part that names an owner. */
  private final Set<String> ownPackages = ConcurrentHashMap.newKeySet();

  private final Map<String, Boolean> bundles = new ConcurrentHashMap<>();

  /** Notes a class of the application's, which may be under a name such as {@code org.apache}. */
  void addOwn(Class<?> type) {
    ownPackages.add(owner(type.getName()));
  }

  private static String owner(String name) {
    String[] steps = name.split("\\.");
    boolean shared = Reflect.startsWithAny(name, WELL_KNOWN) || name.contains(".github.");
    int kept = Math.min(shared ? 3 : 2, steps.length - 1);
    return String.join(".", Arrays.copyOf(steps, kept));
  }

  boolean holds(Class<?> type) {
    String name = type.getName();
    if (ownPackages.contains(owner(name)) || Reflect.startsWithAny(name, PLAIN_DATA)) {
      return false;
    }
    URL file = type.getResource("/" + name.replace('.', '/') + ".class");
    String place = file == null ? "" : file.toString();
    if (place.startsWith("file:") || place.contains("-INF/classes")) {
      return false;
    }
    return Reflect.startsWithAny(name, WELL_KNOWN)
        || (place.contains("!/")
            && bundles.computeIfAbsent(
                place.substring(0, place.lastIndexOf("!/")), Libraries::isPublishedBundle));
  }

  /**
   * Most published libraries are OSGi bundles that name a licence, and few applications' jars are.
   */
  private static boolean isPublishedBundle(String jar) {
    try {
      URLConnection connection = new URL(jar + "!/META-INF/MANIFEST.MF").openConnection();
      // A cached connection would keep the jar open after a redeploy.
      connection.setUseCaches(false);
      try (InputStream in = connection.getInputStream()) {
        return new Manifest(in).getMainAttributes().getValue("Bundle-License") != null;
      }
    } catch (IOException noManifest) {
      return false;
    }
  }
}
