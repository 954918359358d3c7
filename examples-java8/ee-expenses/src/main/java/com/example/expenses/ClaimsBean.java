package com.example.expenses;

import java.util.List;
import javax.annotation.Resource;
import javax.annotation.security.RolesAllowed;
import javax.ejb.SessionContext;
import javax.ejb.Stateless;
import javax.persistence.EntityManager;
import javax.persistence.PersistenceContext;

/** It takes the user from the container, and leaves roles and transactions to it. */
@Stateless
@RolesAllowed("staff")
public class ClaimsBean implements Claims {
  private static final int BUDGET = 1000;

  @PersistenceContext private EntityManager entities;
  @Resource private SessionContext session;

  @Override
  public List<Claim> mine() {
    return entities
        .createQuery("select c from Claim c where c.owner = :owner order by c.id", Claim.class)
        .setParameter("owner", caller())
        .getResultList();
  }

  @Override
  public Claim find(long id) {
    return entities
        .createQuery("select c from Claim c where c.owner = :owner and c.id = :id", Claim.class)
        .setParameter("owner", caller())
        .setParameter("id", id)
        .getSingleResult();
  }

  @Override
  public long submit(String purpose, List<Receipt> receipts) {
    Claim claim = new Claim(caller(), purpose, receipts);
    entities.persist(claim);
    entities.flush();
    if (total() > BUDGET) {
      throw new IllegalStateException("Your claims would exceed " + BUDGET + " euros.");
    }
    return claim.getId();
  }

  @Override
  public long total() {
    return mine().stream()
        .flatMap(claim -> claim.getReceipts().stream())
        .mapToLong(Receipt::getEuros)
        .sum();
  }

  private String caller() {
    return session.getCallerPrincipal().getName();
  }
}
