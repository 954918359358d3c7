package shop.web;

import java.util.Arrays;
import java.util.List;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import shop.model.Order;
import shop.model.OrderQuery;
import shop.service.OrderService;
import shop.service.TeamService;

@RestController
@RequestMapping("/shop")
public class ShopController {
  @Autowired private OrderService orders;
  @Autowired private TeamService teams;

  @GetMapping("/orders")
  public List<Order> search(OrderQuery query, @RequestParam(defaultValue = "5") int pageSize) {
    return orders.list(query, pageSize);
  }

  @GetMapping("/largest")
  @PreAuthorize("hasRole('ADMIN')")
  public Order largest() {
    return orders.findLargest();
  }

  @GetMapping("/audited")
  public Order audited() {
    checkAuditPermission();
    return orders.findAudited();
  }

  private void checkAuditPermission() {
    throw new SecurityException();
  }

  @GetMapping("/overview")
  public List<Object> overview(String text) {
    return Arrays.asList(
        orders.get(text),
        orders.list(),
        orders.findSorted(text),
        orders.findWrapped(),
        orders.getNextNumber(),
        teams.getTeam(1),
        teams.findByLogin(text, text));
  }
}
