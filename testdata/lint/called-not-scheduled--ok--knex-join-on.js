function column(table, name) {
  return `${table}.${name}`;
}

function ordersWithUsers(knex) {
  return knex('orders').join('users', function () {
    this.on('orders.user_id', column('users', 'id'));
  });
}

module.exports = { ordersWithUsers };
