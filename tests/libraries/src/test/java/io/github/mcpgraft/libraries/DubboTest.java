package io.github.mcpgraft.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.InProcessFixture;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;
import org.junit.jupiter.api.Test;

/** Real Dubbo inside this JVM, with no registry and no port. */
public class DubboTest extends InProcessFixture {
  public static class Line implements Serializable {
    private static final long serialVersionUID = 1L;

    public int quantity;
  }

  public interface Orders {
    List<Line> doubled(List<Line> lines);

    CompletableFuture<String> greet(String customer);
  }

  public static class OrdersImpl implements Orders {
    @Override
    public List<Line> doubled(List<Line> lines) {
      if (lines.isEmpty()) {
        throw new IllegalArgumentException("An order needs a line.");
      }
      lines.forEach(line -> line.quantity *= 2);
      return lines;
    }

    @Override
    public CompletableFuture<String> greet(String customer) {
      return CompletableFuture.completedFuture("Hello " + customer);
    }
  }

  @Test
  void aServiceAndItsReferenceAreTools() {
    System.setProperty("dubbo.meta.cache.filePath", "target/dubbo");
    System.setProperty("dubbo.mapping.cache.filePath", "target/dubbo");
    System.setProperty("dubbo.service.shutdown.wait", "0");
    ApplicationConfig application = new ApplicationConfig("orders");
    application.setQosEnable(false);
    application.setEnableFileCache(false);
    application.setRegisterMode("interface");
    ServiceConfig<Orders> service = new ServiceConfig<>();
    service.setInterface(Orders.class);
    service.setRef(new OrdersImpl());
    service.setScope("local");
    ReferenceConfig<Orders> reference = new ReferenceConfig<>();
    reference.setInterface(Orders.class);
    reference.setScope("local");
    ReferenceConfig<Orders> absent = new ReferenceConfig<>();
    absent.setInterface(Orders.class);
    absent.setScope("local");
    absent.setVersion("2");
    absent.setCheck(false);
    DubboBootstrap dubbo =
        DubboBootstrap.newInstance()
            .application(application)
            .registry(new RegistryConfig(RegistryConfig.NO_AVAILABLE))
            .protocol(new ProtocolConfig("injvm"))
            .service(service)
            .reference(reference)
            .reference(absent)
            .start();
    try {
      for (Orders orders : new Orders[] {service.getRef(), reference.get()}) {
        serve(
            b ->
                b.tool("doubled", orders, "doubled", t -> t.readOnly().parameterNames("lines"))
                    .tool("greet", orders, "greet", t -> t.readOnly().parameterNames("customer")));
        assertThat(call("doubled", "{'lines':[{'quantity':3}]}")).isEqualTo("[{'quantity':6}]");
        assertThat(call("greet", "{'customer':'Ann'}")).isEqualTo("Hello Ann");
        assertThat(failure("doubled", "{'lines':[]}")).isEqualTo("An order needs a line.");
      }
      serve(absent.get(), "greet", t -> t.parameterNames("customer"));
      // Dubbo's own words name hosts and classes.
      assertThat(failure("it", "{'customer':'Ann'}")).contains("internal error");
    } finally {
      dubbo.destroy();
    }
  }
}
