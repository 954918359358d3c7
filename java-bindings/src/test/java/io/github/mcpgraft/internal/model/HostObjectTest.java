package io.github.mcpgraft.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.internal.mapper.Mappers;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class HostObjectTest {
  private final TypeModel types = new TypeModel(new Mappers());

  interface Finder<K, T> {
    @Deprecated
    List<T> find(K key);
  }

  interface NameFinder extends Finder<Long, String> {}

  static class Directory implements NameFinder {
    @Override
    public List<String> find(Long userId) {
      return Collections.singletonList("user " + userId);
    }

    public String find(double score, String city) {
      return city;
    }
  }

  @Test
  void aMethodGathersItsDeclarationsAndTheirAnnotations() {
    List<HostMethod> overloads = new HostObject(types, new Directory()).overloads("find");
    assertThat(overloads)
        .extracting(HostMethod::signature)
        .containsExactly("find(Long)", "find(double, String)");
    assertThat(overloads.get(0).declarations).hasSize(2);
    assertThat(overloads.get(0).annotations().has("Deprecated")).isTrue();
    assertThat(overloads.get(1).annotations().isEmpty()).isTrue();
  }

  @Test
  void aClassWithNoObjectHasItsParametersNames() {
    HostMethod method = HostObject.ofClass(types, Directory.class).overloads("find").get(1);
    // A double takes two slots of the debug table.
    assertThat(method.compiledName(1)).isEqualTo("city");
  }

  @Test
  void aProxyIsDescribedByItsDelegateButCalledItself() throws Exception {
    NameFinder real = new Directory();
    List<String> advised = new ArrayList<>();
    Object proxy =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {NameFinder.class},
            (self, called, arguments) -> {
              advised.add(called.getName());
              return called.invoke(real, arguments);
            });
    HostMethod method = new HostObject(types, proxy).overloads("find").get(0);
    assertThat(method.compiledName(0)).isEqualTo("userId");
    assertThat(method.returnType).hasToString("List<String>");
    assertThat(method.callable().invoke(method.target, 7L)).isEqualTo(real.find(7L));
    assertThat(advised).containsExactly("find");
  }
}
