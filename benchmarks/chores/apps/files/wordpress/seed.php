<?php
// Sets the site up with some posts, and without the editor's welcome guide, whose pictures are on another site.
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '127.0.0.1';
require "$argv[1]/wp-load.php";
require "$argv[1]/wp-admin/includes/upgrade.php";
$made = wp_install('Bakery', $argv[2], 'maria@office.test', false, '', $argv[3]);
$categories = [];
foreach (['News', 'Offers', 'Recipes'] as $name) {
    $categories[$name] = wp_insert_term($name, 'category')['term_id'];
}
$posts = [
    'Recipe: rye rolls' => 'News',
    'Easter hours' => 'News',
    'Two for one on buns' => 'Offers',
    'Recipe: plum cake' => 'News',
    'Our recipe book is out' => 'News',
    'Free coffee in May' => 'Offers',
    'Recipe: seed crackers' => 'News',
    'Recipe: soda bread' => 'Recipes',
];
foreach ($posts as $title => $category) {
    wp_insert_post([
        'post_title' => $title,
        'post_content' => '<!-- wp:paragraph --><p>Ask at the counter.</p><!-- /wp:paragraph -->',
        'post_status' => 'publish',
        'post_author' => $made['user_id'],
        'post_category' => [$categories[$category]],
    ]);
}
update_user_meta($made['user_id'], 'wp_persisted_preferences', [
    'core/edit-post' => ['welcomeGuide' => false],
    '_modified' => gmdate('c'),
]);
